package pumphouse.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** CSV as spreadsheets save it gives the clean file's rows, or a message that names the ambiguity. */
class SavedCsvTest extends WithFiles {
    private static final String CLEAN =
            "taken,place,celsius\n2024-03-01 10:00:00,Gent,7.5\n2024-03-14 10:05:00,Liège,-0.25\n";
    private static final String DECLARED = "CREATE SOURCE s (taken TIMESTAMP, place VARCHAR, celsius DOUBLE);";
    private static final String DISCOVERED = """
            CREATE STREAM o (taken TIMESTAMP, place VARCHAR, celsius DOUBLE);
            CREATE PUMP p AS INSERT INTO o SELECT STREAM taken, place, celsius FROM SOURCE_SQL_STREAM_001;
            """;

    static Stream<String> variants() {
        String european = CLEAN.replace(',', ';').replace('.', ',');
        return Stream.of(
                european,
                "\uFEFF" + CLEAN,
                CLEAN.replace("\n", "\r\n"),
                "Readings of March\n" + CLEAN,
                "Readings of March,,\n,,\n" + CLEAN,
                CLEAN.replace("\n", "\n\n"),
                CLEAN.strip(),
                CLEAN.replace("taken,place,celsius", "Taken,PLACE,Celsius"),
                CLEAN.replaceAll("([^,\\n]+)", "\"$1\""),
                CLEAN.replaceAll("2024-03-(\\d\\d)", "$1/03/2024"),
                CLEAN.replaceAll("2024-03-(\\d\\d)", "03/$1/2024"),
                CLEAN.replaceAll("2024-03-(\\d\\d) ", "2024-03-$1T"),
                "\uFEFFReadings;;\r\n\r\n"
                        + european.replaceAll("2024-03-(\\d\\d)", "$1.03.2024").replace("\n", "\r\n"));
    }

    @ParameterizedTest
    @MethodSource("variants")
    void givesTheCleanFilesRows(String content) throws IOException {
        for (String sql : List.of(DECLARED, DISCOVERED)) {
            Invocation.of("run", file("app.sql", sql), "-i", file("saved.csv", content), "--format", "csv")
                    .exits(0)
                    .prints(
                            "TAKEN,PLACE,CELSIUS",
                            "2024-03-01 10:00:00.000,Gent,7.5",
                            "2024-03-14 10:05:00.000,Liège,-0.25");
        }
    }

    @Test
    void anAmbiguousDateIsNamedAndCanBeSettled() throws IOException {
        Path application = file("app.sql", DECLARED);
        Path saved = file("saved.csv", "taken,place,celsius\n01/03/2024 10:00:00,Gent,7.5\n");

        Invocation.of("run", application, "-i", saved).exits(1).tells("01/03/2024", "date_order");
        Invocation.of("run", application, "-i", saved, "--with", "date_order=dmy", "--format", "csv")
                .exits(0)
                .prints("TAKEN,PLACE,CELSIUS", "2024-03-01 10:00:00.000,Gent,7.5");
    }
}
