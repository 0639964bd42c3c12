package pumphouse.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static pumphouse.sql.Compilations.PUMP;
import static pumphouse.sql.Compilations.blamed;
import static pumphouse.sql.Compilations.compile;
import static pumphouse.sql.Compilations.refusal;
import static pumphouse.sql.Compilations.steps;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.sql.expression.Casts;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.RecordField;
import pumphouse.sql.plan.ReferenceTable;
import pumphouse.sql.plan.Source;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;

class SourcesTest {
    private static final Schema SAMPLE = Schema.of(
            new Field("unit-id", SqlType.VARCHAR),
            new Field("year", SqlType.BIGINT),
            new Field("seen", SqlType.VARCHAR),
            new Field("ROWTIME", SqlType.TIMESTAMP));

    /** Has a sample of the source FEED and of the table "places", and gives every source some options. */
    private record Samples(Map<String, String> given) implements Environment {
        @Override
        public Optional<List<RecordField>> discoverSource(String name, Options options) {
            return name.equals("FEED") ? fields(options) : Optional.empty();
        }

        @Override
        public Optional<List<RecordField>> discoverReference(String name, Options options) {
            return name.equals("places") ? fields(options) : Optional.empty();
        }

        @Override
        public Options sourceOptions(String name, Options declared) {
            Options options = declared;
            for (Map.Entry<String, String> option : given.entrySet()) {
                options = options.with(option.getKey(), new Located(option.getValue(), declared.owner()));
            }
            return options;
        }

        private static Optional<List<RecordField>> fields(Options options) {
            return Optional.of(SAMPLE.fields().stream()
                    .map(field -> new RecordField(field, new Located(field.name(), options.owner()), null, true))
                    .toList());
        }
    }

    private static final Environment SAMPLES = new Samples(Map.of());

    @Test
    void undeclaredNamesAreDiscovered() {
        Plan plan = compile(PUMP + "SELECT f.seen, p.year FROM feed f JOIN \"places\" p USING (\"unit-id\")", SAMPLES);
        assertThat(plan.sources()).extracting(Source::name).containsExactly("FEED");
        assertThat(plan.references()).extracting(ReferenceTable::name).containsExactly("R", "places");
        assertThat(plan.sources().get(0).readFields()).containsExactlyInAnyOrder(0, 2);
    }

    @Test
    void aDiscoveredFieldAlsoHasTheNameThatKdaGaveIt() {
        assertThat(steps(compile(
                        PUMP + "SELECT \"COL_unitid\", COL_year FROM feed WHERE COL_ROWTIME < ROWTIME", SAMPLES)))
                .startsWith("Project CAST(\"unit-id\" AS VARCHAR(8)) AS K, \"year\" AS N where");
        assertThat(refusal(PUMP + "SELECT k, COL_n FROM s").code()).isEqualTo(ErrorCode.UNKNOWN_COLUMN);
    }

    @Test
    void onlyADiscoveredTypeYieldsToItsTarget() {
        String pump = "CREATE PUMP p AS INSERT INTO s (k, t) ";
        assertThat(steps(compile(pump + "SELECT * FROM (SELECT year, seen FROM feed)", SAMPLES)))
                .startsWith("Project CAST(\"year\" AS VARCHAR(8)) AS K")
                .contains("CAST(\"seen\" AS TIMESTAMP) AS T");
        assertThat(blamed(refusal(pump + "SELECT m, NULL FROM u"))).isEqualTo("m");
    }

    @Test
    void metadataIsReadOnlyWhereAPumpMentionsIt() {
        assertThat(steps(compile(PUMP + "SELECT shard_id, 1 FROM feed", SAMPLES)))
                .endsWith("Scan FEED with SHARD_ID\n");
        assertThat(steps(compile(PUMP + "SELECT seen, 1 FROM feed", SAMPLES))).endsWith("Scan FEED\n");
    }

    @Test
    void aSourceIsDecodedWholeForASinkOrIfNothingReadsIt() {
        for (String use : List.of("", PUMP + "SELECT seen, 1 FROM feed; CREATE SINK archive FROM feed")) {
            assertThat(compile("CREATE SOURCE feed;" + use, SAMPLES)
                            .sources()
                            .get(0)
                            .readFields())
                    .hasSize(4);
        }
    }

    @Test
    void computedColumnsStandWhereTheyAreDeclaredOrAfterThoseDiscovered() {
        assertThat(compile("CREATE SOURCE x (a AS b + 1, b INT, c AS a * 2, d DATE)")
                        .sources()
                        .get(0)
                        .schema()
                        .names())
                .containsExactly("A", "B", "C", "D");
        assertThat(compile("CREATE SOURCE feed (next AS year + 1)", SAMPLES)
                        .sources()
                        .get(0)
                        .schema()
                        .names())
                .endsWith("ROWTIME", "NEXT");
    }

    @Test
    void aCommandCanGiveTheRowtimeAndTextIsReadAsATimestamp() {
        Source source = compile("CREATE SOURCE feed", new Samples(Map.of("rowtime", "SEEN")))
                .sources()
                .get(0);
        assertThat(source.eventTime())
                .isEqualTo(new Source.EventTime(
                        Casts.cast(new Expression.ColumnRef(2, SqlType.VARCHAR), SqlType.TIMESTAMP),
                        60_000,
                        false,
                        60_000));
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "0 seconds, 0", "500 ms, 500", "1 Minute, 60000", "2h, 7200000", "1.5s, 1500"})
    void readsLengthsOfTime(String text, long millis) {
        Source source = compile("CREATE SOURCE x (t TIMESTAMP) WITH (rowtime = 't', lateness = '" + text + "')")
                .sources()
                .get(0);
        assertThat(source.eventTime())
                .returns(millis, Source.EventTime::lateness)
                .returns(true, Source.EventTime::latenessStated);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            rowtime = 'n'                      | 'n'      | its unit is never guessed
            rowtime = 'n', rowtime_unit = 'h'  | 'h'      | Option rowtime_unit cannot be 'h'
            rowtime = 't', rowtime_unit = 's'  | 't'      | which has no unit
            rowtime = 'b'                      | 'b'      | no point in time
            rowtime = 'tt'                     | 'tt'     | has no column 'tt'
            rowtime = 'copy'                   | 'copy'   | computed from ROWTIME
            rowtime = 't', lateness = '5'      | '5'      | not a length of time
            rowtime = 't', idle = '-1 s'       | '-1 s'   | not a length of time
            lateness = '1 s'                   | '1 s'    | needs a rowtime
            rowtime = 't', ROWTIME = 'n'       | ROWTIME  | given twice
            """)
    void refusesBadTimeOptions(String options, String place, String message) {
        Diagnostic error =
                refusal("CREATE SOURCE x (t TIMESTAMP, n BIGINT, b BOOLEAN, copy AS ROWTIME) WITH (" + options + ")");
        assertThat(blamed(error)).isEqualTo(place);
        assertThat(error.message()).contains(message);
    }

    @Test
    void whatTheEnvironmentThrowsReachesTheCaller() {
        RuntimeException unreadable = new UncheckedIOException(new IOException("gone"));
        Environment failing = new Environment() {
            @Override
            public Optional<List<RecordField>> discoverSource(String name, Options options) {
                throw unreadable;
            }
        };
        assertThatThrownBy(() -> compile("CREATE SOURCE feed", failing)).isSameAs(unreadable);
    }
}
