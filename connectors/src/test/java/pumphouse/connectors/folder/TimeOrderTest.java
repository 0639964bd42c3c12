package pumphouse.connectors.folder;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pumphouse.connectors.Fetched;
import pumphouse.connectors.Incoming;
import pumphouse.formats.RecordDecoder;
import pumphouse.rows.Batch;

class TimeOrderTest extends WithInbox {
    private void readTimes(String options) throws IOException {
        inbox.deploy("t BIGINT, note VARCHAR", ", format = 'csv', rowtime = 't', rowtime_unit = 's'" + options);
    }

    @Test
    void filesThatArriveTogetherAreSortedTogetherOnceTheyAreFinished() throws Exception {
        readTimes("");
        inbox.append("a.csv", "t,note\n300,a\n100,b\n");
        assertThat(inbox.after(3)).isEmpty();
        assertThat(inbox.fetch().caughtUp()).isFalse();
        inbox.append("a.csv", "100,a\n,none\n50,last");
        inbox.after(1);
        inbox.append("b.csv", "t,note\n200,c\n");

        assertThat(inbox.after(7)).containsExactly(",none", "50,last", "100,b", "100,a", "200,c", "300,a");
        assertThat(inbox.fetch().caughtUp()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            $.all[1]  | $.note  | {"all":[0,[{"t":2,"note":"b"},{"t":1,"note":"a"}]]}
            /all/g/r  | ../note | <all><g><note>b</note><r t="2"/></g><g><r t="1"/><note>a</note></g></all>
            /all/g/r  | ../@n   | <all><g n="b"><r t="2"/></g><g n="a"><r t="1"/></g></all>
            """)
    void theRowsOfOneDocumentAreSortedToo(String rowPath, String notePath, String document) throws Exception {
        inbox.deploy(
                "t BIGINT, note VARCHAR PATH '" + notePath + "'",
                ", rowtime = 't', rowtime_unit = 's', row_path = '" + rowPath + "'");
        inbox.append("document", document);
        inbox.after(6);

        Batch rows = RecordDecoder.of(inbox.layout(), Set.of(0, 1))
                .decode("s", inbox.records.stream().map(Incoming::data).toList())
                .rows();
        assertThat(IntStream.range(0, rows.size())
                        .mapToObj(row ->
                                rows.column(0).get(row) + " " + rows.column(1).get(row)))
                .containsExactly("1 a", "2 b");
    }

    @Test
    void aStatedLatenessKeepsTheFilesOrder() throws Exception {
        readTimes(", lateness = '1 hour'");
        inbox.append("a.csv", "t,note\n3,a\n1,b\n");

        assertThat(inbox.after(1)).containsExactly("3,a", "1,b");
    }

    @Test
    void aFileThatNeverStopsGrowingIsFollowedAfterAMinute() throws Exception {
        readTimes("");
        inbox.append("a.csv", "t,note\n");
        for (int second = 0; second < 62; second++) {
            inbox.append("a.csv", second + ",a\n");
            inbox.after(1);
        }

        assertThat(inbox.records).hasSize(62);
    }

    @Test
    void aFileLargerThanMemoryIsSortedThroughACrashWhileItGrows() throws Exception {
        readTimes(", settle = '0'");
        String padding = "x".repeat(20_000);
        List<Integer> times =
                IntStream.range(0, 2_000).map(row -> row * 7 % 500).boxed().toList();
        inbox.append(
                "a.csv",
                "t,note\n"
                        + lines(IntStream.range(0, 2_000)
                                .mapToObj(row -> times.get(row) + "," + padding)
                                .toList()));
        inbox.fetch();
        inbox.close();
        inbox.append("a.csv", "0,late\n");
        inbox.after(1);

        Stream<Integer> rows = IntStream.range(0, 2_000).boxed().sorted(Comparator.comparing(times::get));
        assertThat(inbox.records)
                .extracting(Incoming::key)
                .isEqualTo(Stream.concat(rows, Stream.of(2_000))
                        .map(row -> "a.csv:" + (row + 2))
                        .toList());
    }

    @Test
    void aReplayKeepsToItsPaceAndCutsLongGaps() throws Exception {
        readTimes(", pace = '60x', settle = '0'");
        inbox.append("a.csv", "t,note\n180,c\n0,a\n60,b\n60,b\n999999999,d\n");

        assertThat(pausesAndCounts(4)).containsExactly("1 then 1000", "2 then 2000", "1 then 60000", "1 then 0");
    }

    @Test
    void aReplayMayCountRecords() throws Exception {
        readLines(", pace = '100/s', settle = '0'");
        inbox.append("a.txt", lines(numbered(0, 1000)));

        assertThat(inbox.after(5)).hasSizeBetween(498, 501);
    }

    private List<String> pausesAndCounts(int fetches) throws Exception {
        List<String> seen = new ArrayList<>();
        while (seen.size() < fetches) {
            Fetched fetched = inbox.fetch();
            assertThat(fetched.caughtUp()).isFalse();
            seen.add(fetched.records().size() + " then " + fetched.pause().toMillis());
            inbox.bench.pass(fetched.pause());
        }
        return seen;
    }
}
