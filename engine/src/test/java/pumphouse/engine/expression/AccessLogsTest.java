package pumphouse.engine.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import pumphouse.rows.SqlType;
import pumphouse.rows.TimeField;
import pumphouse.sql.expression.Casts;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expression.ColumnRef;
import pumphouse.sql.expression.Expression.Literal;
import pumphouse.sql.expression.Functions;
import pumphouse.sql.expression.LogParsers;
import pumphouse.sql.expression.TimeExpressions;

/** W3C_LOG_PARSE and CHAR_TO_TIMESTAMP over real logs, against counts that were made by other means. */
class AccessLogsTest {
    @Test
    void aLogWithALineCutShort() throws IOException {
        Collection<List<Object>> rows = binsAndStatuses("access-2015-05.log.gz");

        assertThat(rows.stream().collect(Collectors.groupingBy(row -> row.get(1), Collectors.counting())))
                .isEqualTo(Map.of(
                        200L, 9126L, 304L, 445L, 404L, 213L, 301L, 164L, 206L, 45L, 500L, 3L, 403L, 2L, 416L, 2L));
        assertThat(new HashSet<>(rows)).hasSize(291);
    }

    @Test
    void aLogWithEscapedQuotesAndMalformedRequests() throws IOException {
        Collection<List<Object>> rows = binsAndStatuses("access-2025-01-29.log.gz");

        assertThat(rows).hasSize(4775).allSatisfy(row -> assertThat(row).doesNotContainNull());
        assertThat(new HashSet<>(rows)).hasSize(477);
    }

    private static Collection<List<Object>> binsAndStatuses(String name) throws IOException {
        Path file = Path.of(System.getProperty("pumphouse.root"), "../shared/data/weblogs", name);
        assumeTrue(Files.exists(file), "the real logs are absent");
        Expression line = new ColumnRef(0, SqlType.VARCHAR);
        List<Expression> fields = LogParsers.call(
                        "W3C_LOG_PARSE", List.of(line, Literal.of("NCSA EXTENDED")), new Expression.Rowtime())
                .fields();
        Expression time =
                Functions.call("CHAR_TO_TIMESTAMP", List.of(Literal.of("[dd/MMM/yyyy:HH:mm:ss Z]"), fields.get(3)));
        List<Expression> columns = List.of(
                TimeExpressions.step(time, Literal.interval(5, TimeField.MINUTE)),
                Casts.cast(fields.get(5), SqlType.INTEGER));
        try (InputStream bytes = new GZIPInputStream(Files.newInputStream(file))) {
            Object[] lines = new String(bytes.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .toArray();
            return Evaluation.of(null, columns, Evaluation.batch(SqlType.VARCHAR, lines))
                    .rows()
                    .values();
        }
    }
}
