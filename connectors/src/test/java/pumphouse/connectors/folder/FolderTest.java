package pumphouse.connectors.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pumphouse.connectors.Bench;
import pumphouse.connectors.Fetched;
import pumphouse.connectors.Surroundings;
import pumphouse.connectors.TryAgain;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;

class FolderTest extends WithInbox {
    @Test
    void thePatternChoosesFilesAndTemporaryOnesAreLeft() throws Exception {
        readLines(", pattern = '*.txt*'");
        for (String name : List.of("a.txt", "b.csv", ".c.txt", "d.txt.part", "~$e.txt", "sub/f.txt", ".git/g.txt")) {
            inbox.append(name, name + "\n");
        }
        assertThat(inbox.after(1)).containsExactly("a.txt");

        readLines(", pattern = '**.{txt,csv}'");
        assertThat(inbox.after(1)).containsExactly("b.csv", "sub/f.txt");
    }

    @Test
    void aFunctionGetsRecordsAsTheyAreWritten() throws Exception {
        inbox.deploy("n INTEGER", ", format = 'csv', preprocess = './clean'");
        inbox.append("a.csv", "x;y\n1,5; 2\n");
        inbox.append("b", "{\n \"x\": 1}");
        inbox.append("c.xml", "<a>\n<b/></a>");

        assertThat(inbox.after(1)).containsExactly("x;y", "1,5; 2", "{\n \"x\": 1}", "<a>\n<b/></a>");
    }

    @Test
    void thePathMayBeOneFile() throws Exception {
        inbox.append("a[1].txt", "a\n");
        inbox.append("b.txt", "b\n");
        try (Inbox single =
                new Inbox(inbox.folder.resolve("a[1].txt"), inbox.bench).deploy("line VARCHAR", ", format = 'text'")) {
            assertThat(single.after(1)).containsExactly("a");
        }
    }

    @Test
    void aFetchStoresOnlyTheFilesThatMovedAndThoseThatAreGoneAreForgotten() throws Exception {
        readLines("");
        for (int file = 0; file < 1500; file++) {
            inbox.append("part-" + file, "line " + file + "\n");
        }
        assertThat(inbox.after(1)).hasSize(1500);
        inbox.close();
        inbox.append("part-7", "more\n");

        Fetched fetched = inbox.fetch();

        assertThat(fetched.records()).hasSize(1);
        assertThat(fetched.notes().values())
                .singleElement()
                .satisfies(note -> assertThat(note).hasSizeLessThan(600));
        assertThat(inbox.fetch().notes()).isEmpty();
        for (int file = 1; file < 1500; file++) {
            Files.delete(inbox.folder.resolve("part-" + file));
        }
        inbox.after(3);
        assertThat(inbox.notes).hasSize(1);
    }

    @Test
    void aFolderThatIsAwayOrEmptyForAWhileIsNotReadAgain() throws Exception {
        readLines("");
        inbox.append("a.txt", "a\n");
        inbox.after(1);
        Path away = Files.move(inbox.folder, root.resolve("away"));
        assertThatThrownBy(inbox::fetch).isInstanceOf(TryAgain.class).hasMessage(inbox.folder + ": it does not exist");
        Files.createDirectory(inbox.folder);
        inbox.after(30);
        Files.move(away, inbox.folder, StandardCopyOption.REPLACE_EXISTING);

        assertThat(inbox.after(10)).isEmpty();
    }

    @Test
    void aFileThatCannotBeReadIsReportedOnceAndReadWhenTheOptionsAllow() throws Exception {
        inbox.deploy("seen DATE", ", format = 'csv'");
        inbox.append("a.csv", "seen\n2024-01-01\n01/02/2024\n");
        inbox.append("b.csv", "other\n1\n");
        inbox.append("c.xlsx", "PK\3\4\0\0\n");
        inbox.append("d.csv", "seen\nnever\n2024-05-05\n");
        assertThat(inbox.after(10)).containsExactly("2024-01-01", "2024-05-05");
        inbox.close();
        inbox.after(10);
        assertThat(inbox.problems)
                .satisfiesExactlyInAnyOrder(
                        problem -> assertThat(problem).startsWith("a.csv:3: ").contains("date_order"),
                        problem -> assertThat(problem).startsWith("b.csv:1: the header has no column 'seen'"),
                        problem -> assertThat(problem).startsWith("c.xlsx: this is not text"),
                        problem -> assertThat(problem).startsWith("d.csv:2: column SEEN"));

        inbox.deploy("seen DATE", ", format = 'csv', date_order = 'dmy'");

        assertThat(inbox.after(10)).containsExactly("2024-02-01");
    }

    @Test
    void aLinkIsFollowedOnlyWhereTheApplicationMayReadAndNeverReadsAFileTwice() throws Exception {
        Path real = root.toRealPath();
        Surroundings fenced = new Surroundings() {
            @Override
            public Path path(String path, Located option) {
                if (Path.of(path).startsWith(real.resolve("private"))) {
                    throw new SqlException(ErrorCode.INVALID_OPTION, option.span(), "Not allowed", "");
                }
                return Path.of(path);
            }

            @Override
            public String variable(String name, Located option) {
                throw new AssertionError(name);
            }

            @Override
            public Path folderForCommand(Located option) {
                throw new AssertionError(option);
            }
        };
        inbox = new Inbox(inbox.folder, new Bench(fenced));
        readLines(", pattern = '**'");
        inbox.append("own.txt", "own\n");
        inbox.append("../private/a.txt", "private\n");
        inbox.append("../public/a.txt", "public\n");
        Map<String, String> links = Map.of(
                "current",
                "own.txt",
                "out",
                "../private/a.txt",
                "below",
                "../private",
                "shared",
                "../public/a.txt",
                "broken",
                "nothing");
        for (Map.Entry<String, String> link : links.entrySet()) {
            Files.createSymbolicLink(inbox.folder.resolve(link.getKey()), Path.of(link.getValue()));
        }

        assertThat(inbox.after(10)).containsExactlyInAnyOrder("own", "public");
        assertThat(inbox.problems)
                .containsExactlyElementsOf(Stream.of("below", "broken", "out")
                        .map(name -> name + ": the link leads to no file that the application may read")
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "pace = 'fast' | a speed such as 60x",
                "pace = '0x' | a speed such as 60x",
                "pace = '60x' | needs a rowtime",
                "pattern = '{a' | a glob",
                "pattern = '../*' | a glob"
            })
    void optionsAreChecked(String option, String message) {
        assertThatThrownBy(() -> inbox.deploy("n INTEGER", ", " + option).layout())
                .hasMessageContaining(message);
    }
}
