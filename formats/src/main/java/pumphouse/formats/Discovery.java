package pumphouse.formats;

import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import pumphouse.formats.csv.CsvSurvey;
import pumphouse.formats.input.Format;
import pumphouse.formats.input.FormatOptions;
import pumphouse.formats.input.Input;
import pumphouse.formats.input.Mark;
import pumphouse.formats.input.Projection;
import pumphouse.formats.json.JsonSurvey;
import pumphouse.formats.survey.Findings;
import pumphouse.formats.xml.XmlSurvey;
import pumphouse.rows.Field;
import pumphouse.rows.SqlType;
import pumphouse.sql.Names;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.text.Located;

/**
 * The columns of a sample, and how it is written.
 *
 * @param fields with wide types, named as in the sample
 * @param options the given ones and those that were found. Read the input with these: the fields rely on them.
 */
public record Discovery(List<RecordField> fields, Options options) {
    private static final int LONGEST_KDA_NAME = 100;
    private static final Pattern NOT_IN_KDA_NAME = Pattern.compile("[^A-Za-z0-9_]");

    /** Words that KDA reserved and Pumphouse does not, as far as they are likely names of fields. */
    private static final Set<String> RESERVED_BY_KDA = Set.of("""
avg begin call close column condition count current date day default element end external filter function \
group hour identity interval language local match max member method min minute module month \
new old open order parameter partition position power precision range rank ref release result return row \
rows scope search second start stream sum system table time timestamp user value values window year""".split(" "));

    public Discovery {
        fields = List.copyOf(fields);
    }

    /**
     * Looks at about the first megabyte, or waits for the end of {@code sample} if it is shorter. Of a live pipe, pass
     * what has arrived. The stream is left open.
     *
     * @throws InputException if the sample has no record, or is ambiguous
     * @throws SqlException if an option is wrong
     */
    public static Discovery of(String displayName, InputStream sample, Options given) {
        return of(Input.open(displayName, sample, FormatOptions.of(given).encoding()), given);
    }

    /** Of CSV, it only looks at the head, so the input can still be read. */
    static Discovery of(Input input, Options given) {
        FormatOptions options = FormatOptions.of(given);
        Format format = Format.of(options, input, List.of());
        Findings findings = new Findings(input.name(), given);
        findings.option("format", format.optionValue());
        switch (format) {
            case JSON -> surveyJson(input, given, options, findings);
            case CSV, TSV -> CsvSurvey.survey(input, format, options, findings);
            case XML -> XmlSurvey.survey(input, options, findings);
            case TEXT -> findings.line();
            case BYTES -> throw Layouts.notOneBinaryColumn(given.owner());
        }
        List<RecordField> fields = findings.fields(options.kda() ? Discovery::kdaName : UnaryOperator.identity());
        return new Discovery(fields, findings.options());
    }

    /**
     * The name that KDA's discovery gave to a field: {@code year} becomes {@code COL_year}, {@code unit-id} becomes
     * {@code COL_unitid}, and a plain name stays. With nothing left it is {@code COL_}, to which KDA added the position.
     */
    public static String kdaName(String name) {
        String kept = NOT_IN_KDA_NAME.matcher(name).replaceAll("");
        boolean plain = kept.equals(name)
                && !name.isEmpty()
                && name.length() <= LONGEST_KDA_NAME
                && !Character.isDigit(name.charAt(0))
                && !Names.isReserved(name)
                && !RESERVED_BY_KDA.contains(name.toLowerCase(Locale.ROOT));
        return plain ? name : "COL_" + kept.substring(0, Math.min(kept.length(), LONGEST_KDA_NAME));
    }

    /** Reads each row as its source text, so that records are told apart exactly as they will be later. */
    private static void surveyJson(Input input, Options given, FormatOptions options, Findings findings) {
        Located whole = new Located("$", given.owner());
        RecordField field = new RecordField(new Field("record", SqlType.VARCHAR), whole, whole, false);
        Projection projection = new Projection(new RecordLayout(List.of(field), given), Set.of(0), options);
        JsonSurvey.survey(InputReader.open(input, Format.JSON, projection, Mark.START, 1)::next, options, findings);
    }
}
