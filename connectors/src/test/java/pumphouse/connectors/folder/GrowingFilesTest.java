package pumphouse.connectors.folder;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import pumphouse.connectors.Bench;
import pumphouse.connectors.Incoming;

class GrowingFilesTest extends WithInbox {
    @Test
    void halfALineWaitsForTheRestHoweverLong() throws Exception {
        readLines("");
        inbox.append("a.log", "one\ntw");
        assertThat(inbox.after(30)).containsExactly("one");
        assertThat(inbox.problems).isEmpty();
        assertThat(inbox.after(90)).isEmpty();
        assertThat(inbox.problems).singleElement().asString().startsWith("a.log:2: the last record is not ended");

        inbox.close();
        inbox.append("a.log", "o\r");
        inbox.after(1);
        inbox.append("a.log", "\nthree\n");
        inbox.after(1);

        assertThat(inbox.texts()).containsExactly("one", "two", "three");
        assertThat(inbox.records).extracting(Incoming::key).containsExactly("a.log:1", "a.log:2", "a.log:3");
    }

    @Test
    void aFileThatWasDroppedInGivesItsLastRowWithoutALineEnd() throws Exception {
        inbox.deploy("a INTEGER, b INTEGER", ", format = 'csv'");
        inbox.append("whole.csv", "a,b\n1,10\n2,20");
        inbox.append("without-a-cell.csv", "a,b\n3,30\n4");

        assertThat(inbox.after(2)).containsExactly("1,10", "3,30");
        assertThat(inbox.after(59)).containsExactly("2,20");

        inbox.append("whole.csv", "\n5,50\n");
        assertThat(inbox.after(1)).containsExactly("5,50");
        assertThat(inbox.problems).noneMatch(problem -> problem.startsWith("whole.csv"));
    }

    @Test
    void aWriterThatStallsInTheLastCellOfItsFirstWriteIsWaitedFor() throws Exception {
        inbox.deploy("a INTEGER, b INTEGER", ", format = 'csv'");
        inbox.append("slow.csv", "a,b\n1,10\n2,2");
        assertThat(inbox.after(55)).containsExactly("1,10");

        inbox.append("slow.csv", "0\n");
        assertThat(inbox.after(1)).containsExactly("2,20");
        assertThat(inbox.problems).isEmpty();
    }

    @Test
    void aRowThatGoesOnAfterItWasTakenIsReportedAndItsRestIsNoRow() throws Exception {
        inbox.deploy("a INTEGER", ", format = 'csv'");
        inbox.append("slow.csv", "a\n1\n2");
        assertThat(inbox.after(70)).containsExactly("1", "2");

        inbox.close();
        inbox.append("slow.csv", "0\n3\n");
        assertThat(inbox.after(1)).containsExactly("3");
        inbox.append("slow.csv", "4\n");
        assertThat(inbox.after(1)).containsExactly("4");
        assertThat(inbox.problems)
                .singleElement()
                .asString()
                .startsWith("slow.csv:")
                .contains("cut short");
    }

    @Test
    void aRowCutInItsLastCellWaitsInAFileThatHasGrownOrEndsWithABuffer() throws Exception {
        inbox.deploy("a VARCHAR, b INTEGER", ", format = 'csv'");
        inbox.append("grown.csv", "a,b\nx,10\n");
        inbox.append("buffered.csv", "a,b\n" + "y".repeat(4090) + ",3");
        inbox.after(1);
        inbox.append("grown.csv", "x,2");
        assertThat(inbox.after(90)).isEmpty();

        inbox.append("grown.csv", "0\n");
        inbox.append("buffered.csv", "0\n");

        assertThat(inbox.after(1)).containsExactlyInAnyOrder("x,20", "y".repeat(4090) + ",30");
    }

    @Test
    void withNothingToSettleAFileIsWholeAtOnce() throws Exception {
        readLines(", settle = '0'");
        inbox.append("a.txt", "one\ntwo");

        assertThat(inbox.after(0)).containsExactly("one", "two");
    }

    static Stream<Arguments> files() {
        String csv = "Title\r\nn;note;seen\r\n1,5;\"a\r\nb;é\";13/02/2024\r\n2;c;01/03/2024\r\n";
        return Stream.of(
                Arguments.of("t.csv", ", format = 'csv', header = true", csv.getBytes(StandardCharsets.UTF_8)),
                Arguments.of("t.csv", "", csv.getBytes(StandardCharsets.UTF_16)),
                Arguments.of(
                        "t.jsonl",
                        "",
                        "{\"n\":1,\"note\":\"é\"}\n{\"n\":\n{\"n\":2}{\"n\":3}\n".getBytes(StandardCharsets.UTF_8)),
                Arguments.of("t.json", "", "[\n {\n  \"n\": 1\n },\n {\"n\": 2}\n]".getBytes(StandardCharsets.UTF_8)),
                Arguments.of(
                        "t.xml",
                        ", format = 'xml', row_path = '/a/b'",
                        "<a><b n='1'/><b n='2'/></a>".getBytes(StandardCharsets.UTF_8)));
    }

    @ParameterizedTest
    @MethodSource("files")
    void aFileThatComesAByteAtATimeGivesTheRecordsOfTheWhole(String name, String options, byte[] bytes)
            throws Exception {
        String columns = "n DOUBLE, note VARCHAR, seen DATE";
        try (Inbox whole = new Inbox(root.resolve("whole"), new Bench()).deploy(columns, options)) {
            whole.append(name, bytes);
            whole.after(10);
            inbox.deploy(columns, options);
            for (int index = 0; index < bytes.length; index++) {
                inbox.append(name, new byte[] {bytes[index]});
                inbox.after(1);
                inbox.close();
            }
            inbox.after(10);

            assertThat(inbox.texts()).isNotEmpty().isEqualTo(whole.texts());
            assertThat(inbox.records)
                    .extracting(Incoming::key)
                    .isEqualTo(whole.records.stream().map(Incoming::key).toList());
            assertThat(inbox.problems).isEmpty();
        }
    }

    @Test
    void aFileIsTakenUpBeyondItsHead() throws Exception {
        inbox.deploy("a VARCHAR, seen DATE", ", format = 'csv'");
        inbox.append("big.csv", "seen;a\n" + ("13/02/2024;" + "x".repeat(1000) + "\n").repeat(5000));
        assertThat(inbox.after(1)).hasSize(5000);

        inbox.close();
        inbox.append("big.csv", "01/03/2024;y\n1;2;3\n");

        assertThat(inbox.after(1)).containsExactly("y,2024-03-01");
        assertThat(inbox.problems).containsExactly("big.csv:5003: the row has 3 cells, but the header has 2");
    }

    @Test
    void anUploadOfGzipThatStallsIsReportedAndThenFinished() throws Exception {
        readLines("");
        byte[] packed = Inbox.gzip(lines(numbered(0, 5000)).getBytes(StandardCharsets.UTF_8));
        inbox.append("a.gz", Arrays.copyOf(packed, packed.length / 2));
        assertThat(inbox.after(4)).isEmpty();
        inbox.after(10);
        assertThat(inbox.problems).containsExactly("a.gz: cannot be read: its gzip is damaged or cut short");

        inbox.append("a.gz", Arrays.copyOfRange(packed, packed.length / 2, packed.length));
        inbox.after(10);

        assertThat(inbox.texts()).isEqualTo(numbered(0, 5000));
    }

    @Test
    void startingAtTheLatestTakesOnlyWhatIsAdded() throws Exception {
        readLines(", start = 'latest'");
        inbox.append("a.log", "old\nhal");
        inbox.fetch();
        inbox.close();
        inbox.append("a.log", "f\n");
        inbox.append("b.log", "new\n");

        assertThat(inbox.after(2)).containsExactly("half", "new");
    }
}
