package pumphouse.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Files that are not quite what the SQL describes. */
class UsersFilesTest extends WithFiles {
    private static final String BY_POSITION = """
            CREATE SOURCE s ("placeName" VARCHAR, "id" %s) WITH (format = 'csv', header = false, mapping = 'kda');
            """;

    private Invocation run(String sql, String fileName, String content) throws IOException {
        return Invocation.of("run", file("app.sql", sql), "--input", file(fileName, content), "--format", "csv");
    }

    @Test
    void aRowOfNamesThatCannotBeDataIsPassedOver() throws IOException {
        run(BY_POSITION.formatted("INTEGER"), "in.csv", "place-name,ID\nGhent,1\nLier,x\n")
                .exits(3)
                .prints("placeName,id", "Ghent,1")
                .tells("in.csv:3", "1 error");
    }

    @Test
    void aRowOfNamesThatCanBeDataIsData() throws IOException {
        run(BY_POSITION.formatted("VARCHAR"), "in.csv", "placeName,id\n")
                .exits(0)
                .prints("placeName,id", "placeName,id");
    }

    @Test
    void namesInAnotherOrderAreReported() throws IOException {
        run(BY_POSITION.formatted("INTEGER"), "in.csv", "id,placeName\n1,2\n")
                .exits(3)
                .tells("in.csv:1");
    }

    @Test
    void amountsAreNumbers() throws IOException {
        run("SELECT STREAM * FROM s", "in.csv", "id,fare\n1,$7\n2,(7.25)\n3,\"($1,200.50)\"\n4,3.5-\n5,-$2\n")
                .exits(0)
                .prints("id,fare", "1,7.0", "2,-7.25", "3,-1200.5", "4,-3.5", "5,-2.0");
    }

    @Test
    void mixedCurrenciesAndBracketedLabelsStayText() throws IOException {
        run("SELECT STREAM * FROM s", "in.csv", "note,fare\n(1),$7\n(2),£7\n")
                .exits(0)
                .prints("note,fare", "(1),$7", "(2),£7");
    }

    @Test
    void columnsWithNoHeaderAnswerToTheirPositions() throws IOException {
        run("SELECT STREAM COL1 + COL_0 AS total FROM s", "in.csv", "1,2\n")
                .exits(0)
                .prints("TOTAL", "3");
    }

    @Test
    void anErrorAfterSortingNamesTheFileAndTheLine() throws IOException {
        Path first = file("a.csv", "at,n\n2024-01-01 10:03,1\n\n2024-01-01 10:01,0\n");
        Path second = file("b.csv", "at,n\n2024-01-01 10:00,0\n");
        Path sql = file("app.sql", "SELECT STREAM 1 / n FROM s");
        Invocation.of("run", sql, "--input", first, second, "--rowtime", "at")
                .exits(3)
                .tells("a.csv:4", "b.csv:2");
    }

    @Test
    void aSourceWithTheCustomaryNameIsNotTheOutput() throws IOException {
        String sql = "CREATE STREAM o (m INT); CREATE PUMP p AS INSERT INTO o SELECT n + 1 FROM DESTINATION_SQL_STREAM";
        run(sql, "in.json", "{\"n\":1}").exits(0).prints("M", "2");
    }

    @Test
    void aColumnThatNoRecordFillsEarnsAWarning() throws IOException {
        run("CREATE SOURCE s (a INT, fair INT, b INT)", "in.json", "{\"a\":1,\"fare\":2}\n{\"b\":1}")
                .exits(0)
                .tells("No record of S had a value for FAIR.");
    }

    @Test
    void theVersionIsPrinted() {
        assertThat(Invocation.of("--version").exits(0).out()).matches("pumphouse \\d+\\.\\d+\\S*\\R");
    }
}
