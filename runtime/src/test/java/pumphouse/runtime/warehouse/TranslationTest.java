package pumphouse.runtime.warehouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import pumphouse.runtime.script.Script;
import pumphouse.runtime.script.ScriptCase;
import pumphouse.runtime.script.Way;
import pumphouse.sql.redshift.Folding;
import pumphouse.sql.redshift.Inputs;
import pumphouse.sql.redshift.Translation;
import pumphouse.sql.redshift.ViewQuery;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlText;

/** What a view's query means, with no server: it is translated, and run as a script. */
class TranslationTest {
    private static final Folding USUAL = new Folding(false, false);
    private static final String PAYLOADS = " FROM (SELECT json_parse(kinesis_data) AS p FROM s.x) AS t";

    @Test
    void aPathGivesNullWhereItLeadsNowhere() throws IOException {
        check(
                "SELECT p.a.b[0], t.p.a.b[1 + 0].c::int, p['a'].z AS y, p.a.b[9] AS far, p.a::varchar AS whole"
                        + PAYLOADS,
                """
                !put "$records"
                  {"a": {"b": ["x", {"c": 7}], "z": null}}
                  [1]
                !expect v ('"x"', 7, NULL, NULL, NULL) (NULL, NULL, NULL, NULL, NULL)
                """);
    }

    @Test
    void attributesFoldUnlessASettingSaysOtherwise() throws IOException {
        String query = "SELECT p.Speed::int AS bare, p.\"Speed\"::int AS quoted" + PAYLOADS;
        String script = "!put \"$records\" {\"Speed\": 1, \"speed\": 2}\n!expect v ";

        check(query, USUAL, script + "(2, 2)");
        check(query, new Folding(true, false), script + "(2, 1)");
        check(query, new Folding(false, true), script + "(1, 1)");
    }

    @Test
    void aSuperValueIsComparedByItsOwnType() throws IOException {
        check(
                "SELECT p.a = '5' AS text, p.a = 5 AS number, p.a <> 5 AS other, p.a > -1.5 AS more, p.a = true AS truth,"
                        + " p.a IS NULL AS missing" + PAYLOADS,
                """
                !put "$records"
                  {"a": 5.0}
                  {"a": "5"}
                  {"a": null}
                !expect v
                  (FALSE, TRUE, FALSE, TRUE, FALSE, FALSE)
                  (TRUE, FALSE, TRUE, NULL, FALSE, FALSE)
                  (NULL, NULL, NULL, NULL, NULL, TRUE)
                """);
    }

    @Test
    void anAliasServesLaterColumnsAndTheFilter() throws IOException {
        check("""
                SELECT CASE WHEN can_json_parse(kinesis_data) THEN json_parse(kinesis_data) ELSE NULL END payload,
                       CAST(nvl(payload.name, payload.id) AS character varying(3)) AS stream,
                       json_typeof(payload), json_serialize(payload.id), get_array_length(payload.id)
                FROM s.x WHERE payload IS NOT NULL AND stream IS DISTINCT FROM 'no';""", """
                !put "$records"
                  {"name": "ééé", "id": [1, 2]}
                  {"name": "no"}
                  plain text
                  {"id": 4}
                !expect v ('{"name":"ééé","id":[1,2]}', 'é', 'object', '[1,2]', 2) ('{"id":4}', '4', 'object', '4', NULL)
                """);
    }

    @Test
    void aRecordThatFailsIsSkippedAndReported() throws IOException {
        check("SELECT json_extract_path_text(from_varbyte(kinesis_data, 'utf8'), 'n')::int4 FROM s.x", """
                !put "$records"
                  plain text
                  {"n": "many"}
                  {"n": 1, "padding": "%s"}
                  {"n": 2}
                !expect v (2)
                !error 'Coercion error' 'JSON'
                !error 'Coercion error' 'many'
                !error 'Limit exceeded' '65535 bytes'
                """.formatted(
                        "x".repeat(65_535)));
    }

    @Test
    void groupsNeedNoWindow() throws IOException {
        check("""
                WITH clicks AS (SELECT x.partition_key, json_parse(x.kinesis_data) p FROM s.x)
                SELECT 3 AS three, partition_key, p.page::varchar AS page, count(*), count(p.ms) AS timed,
                       sum(p.ms::int)::numeric(12,1) AS total, sum(p.ms::int)
                FROM clicks GROUP BY three, 2, page HAVING count(*) > 1""", """
                !put "$records" key=ada
                  {"page": "a", "ms": 2000000000}
                  {"page": "b", "ms": 1}
                  {"page": "a", "ms": 2000000000}
                  {"page": "a"}
                !expect v (3, 'ada', 'a', 3, 2, 4000000000.0, 4000000000)
                """);
    }

    @Test
    void redshiftsSpellingsKeepTheirMeanings() throws IOException {
        check("""
                SELECT len(kinesis_data), length(kinesis_data::varchar(max)), substring('ab', 5, 1), concat('a', NULL),
                       TIMESTAMP 'epoch' + 90 * INTERVAL '1 second' AS later,
                       extract(hour FROM '2024-03-01T10:00:00Z'::timestamp without time zone + INTERVAL '1' HOUR) AS hour,
                       trim(BOTH 'x' FROM 'xax'), 'yes'::bool, -1::float8 NOT IN (1, 2) AS absent
                FROM s.x""", """
                !put "$records" é
                !expect v (2, 1, '', NULL, '1970-01-01 00:01:30', 11, 'a', TRUE, TRUE)
                """);
    }

    private static void check(String query, String script) throws IOException {
        check(query, USUAL, script);
    }

    private static void check(String query, Folding folding, String script) throws IOException {
        SqlText text = new SqlText("query", query);
        Translation translation = new Translation(
                new Located("v", new Span(text, 0, 0)), new ViewQuery(text, 0, folding), new AnyStream());
        List<ScriptCase> cases =
                Script.parse(new SqlText("script", translation.application().content() + script), Path.of(""));

        assertThat(cases).hasSize(1);
        cases.get(0).run(EnumSet.noneOf(Way.class));
    }

    private static final class AnyStream implements Inputs {
        @Override
        public String stream(Located schema, Located stream) {
            return stream.value();
        }

        @Override
        public ViewQuery view(Located name) {
            throw new AssertionError("no view " + name.value());
        }
    }
}
