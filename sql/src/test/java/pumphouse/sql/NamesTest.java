package pumphouse.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import pumphouse.sql.parser.SqlParser;
import pumphouse.sql.text.ErrorCode;

class NamesTest {
    @Test
    void quotesOnlyWhatNeedsIt() {
        assertThat(Stream.of("SPEED", "speed", "A B", "SELECT", "1A", "say \"hi\"")
                        .map(Names::quote))
                .containsExactly("SPEED", "\"speed\"", "\"A B\"", "\"SELECT\"", "\"1A\"", "\"say \"\"hi\"\"\"");
        assertThat(Names.literal("it's")).isEqualTo("'it''s'");
    }

    @Test
    void matchesExactlyOrElseTheOnlyOneIgnoringCase() {
        assertThat(Names.match("ID", List.of("id", "ID"))).contains("ID");
        assertThat(Names.match("ID", List.of("id", "name"))).contains("id");
        assertThat(Names.match("ID", List.of("id", "Id"))).isEmpty();
    }

    @Test
    void everyKeywordIsEitherReservedOrServesAsAName() {
        for (int type = SqlParser.AFTER; type <= SqlParser.ZONE; type++) {
            String word = SqlParser.VOCABULARY.getSymbolicName(type);
            String sql = ("CREATE STREAM w (? INTEGER); CREATE PUMP p AS INSERT INTO w (?) "
                            + "SELECT ? + 1 AS ? FROM (SELECT n AS ? FROM s) AS ? WHERE ? > ?.?")
                    .replace("?", word);
            if (Names.isReserved(word)) {
                assertThat(Compilations.refusal(sql).code()).as(word).isEqualTo(ErrorCode.SYNTAX);
            } else {
                assertThat(Compilations.compile(sql).streamSchemas().get("W").names())
                        .containsExactly(word);
            }
        }
    }
}
