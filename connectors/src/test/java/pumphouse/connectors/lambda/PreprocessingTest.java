package pumphouse.connectors.lambda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import pumphouse.connectors.Bench;
import pumphouse.connectors.Fetched;
import pumphouse.connectors.Incoming;
import pumphouse.connectors.RecordSource;
import pumphouse.connectors.Surroundings;
import pumphouse.connectors.TryAgain;
import pumphouse.connectors.aws.Dummy;
import pumphouse.sql.Names;
import pumphouse.sql.plan.Source;
import pumphouse.testkit.TestLambda;

class PreprocessingTest {
    private static final byte[] POSITION = {1};

    @TempDir
    Path folder;

    private int fetches;

    @ParameterizedTest
    @ValueSource(strings = {"the API", "a URL", "Firehose"})
    void eachRecordIsKeptAsItWasAndAsTheFunctionLeftIt(String way) throws Exception {
        try (TestLambda lambda = TestLambda.forEachRecord(PreprocessingTest::answer);
                RecordSource source = open(
                        way.equals("a URL") ? lambda.url().toString() : TestLambda.FUNCTION,
                        Dummy.at(lambda.address())
                                + (way.equals("Firehose") ? ", preprocess_metadata = 'firehose'" : ""),
                        List.of(record(0, "a"), record(1, "drop"), record(0, "fail"), record(1, "b")))) {
            Fetched fetched = source.fetch();

            assertThat(shown(fetched))
                    .containsExactly(
                            "ORIGINAL a",
                            "PROCESSED A",
                            "ORIGINAL drop",
                            "ORIGINAL fail",
                            "REJECTED fail",
                            "ORIGINAL b",
                            "PROCESSED B");
            assertThat(fetched.position()).isEqualTo(POSITION);
            assertThat(lambda.events()).as("one for each shard").hasSize(2);
        }
    }

    @Test
    void anAnswerThatIsTooLargeIsAskedForInSmallerPartsAndNothingIsFetchedTwice() throws Exception {
        try (TestLambda lambda = TestLambda.forEachRecord(
                        (record, answer) -> answer.put("result", "Ok").put("data", new byte[1 << 20]));
                RecordSource source =
                        open(TestLambda.FUNCTION, Dummy.at(lambda.address()), Collections.nCopies(6, record(0, "a")))) {
            assertThatThrownBy(source::fetch).isInstanceOf(TryAgain.class).hasMessageContaining("payload size");
            assertThat(source.fetch().records()).hasSize(12);
            assertThat(fetches).isOne();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            echo hello                                                           | not JSON with a list of records: 'hello'
            echo '{"records":[]}'                                                | lacks the recordId 7
            echo '{"records":[{"recordId":"7","result":"ok"}]}'                  | is 'ok', and must be Ok, Dropped or ProcessingFailed
            echo '{"records":[{"recordId":"7","result":"Ok"}]}'                  | with no data in base64
            echo '{"records":[{"recordId":"7","result":"Ok","data":"{a}"}]}'     | with no data in base64
            echo '{"records":[{"recordId":"7"},{"recordId":"7"}]}'               | answered twice
            echo no luck >&2; exit 4                                             | status 4: no luck
            """)
    void aWrongAnswerFailsTheWholeCall(String command, String message) throws Exception {
        Incoming record = record(0, "a").from(new Incoming.Origin("shardId-000000000000", "7", 0));
        try (RecordSource source = open(command, "start = 'earliest'", List.of(record))) {
            assertThatThrownBy(source::fetch).isInstanceOf(TryAgain.class).hasMessageContaining(message);
        }
    }

    @Test
    void aTombstoneDoesNotReachTheFunction() throws Exception {
        try (TestLambda lambda = TestLambda.forEachRecord(PreprocessingTest::answer);
                RecordSource source =
                        open(TestLambda.FUNCTION, Dummy.at(lambda.address()), List.of(record(0, ""), record(0, "a")))) {
            assertThat(shown(source.fetch())).containsExactly("ORIGINAL ", "ORIGINAL a", "PROCESSED A");
        }
    }

    @Test
    void aCommandThatHangsIsEnded() {
        Invoker hanging = new CommandInvoker(List.of("sh", "-c", "sleep 600"), folder, Duration.ofMillis(1));
        assertThatThrownBy(() -> hanging.invoke(new byte[0])).hasMessageContaining("took more than");
    }

    private static void answer(JsonNode record, ObjectNode answer) {
        String text = TestLambda.textOf(record);
        switch (text) {
            case "drop" -> answer.put("result", "Dropped");
            case "fail" -> answer.put("result", "ProcessingFailed");
            default ->
                answer.put("result", "Ok")
                        .put("data", text.toUpperCase(Locale.ROOT).getBytes(StandardCharsets.UTF_8));
        }
    }

    private static Incoming record(int partition, String data) {
        return Incoming.of(partition, "key", data.getBytes(StandardCharsets.UTF_8));
    }

    private static List<String> shown(Fetched fetched) {
        return fetched.records().stream()
                .map(record -> record.use() + " " + new String(record.data(), StandardCharsets.UTF_8))
                .toList();
    }

    private RecordSource open(String function, String options, List<Incoming> records) throws IOException {
        Bench bench = new Bench(Surroundings.of(folder, Map.of()));
        Source source = bench.plan("CREATE SOURCE s (n INTEGER) WITH (preprocess = %s, %s);"
                        .formatted(Names.literal(function), options))
                .sources()
                .get(0);
        RecordSource fixed = new RecordSource() {
            @Override
            public Fetched fetch() {
                fetches++;
                return new Fetched(records, POSITION, 2, true, Duration.ZERO);
            }

            @Override
            public void close() {}
        };
        return new PreprocessedSource(fixed, new Preprocessor(bench.settings(source), "test", source.name(), bench));
    }
}
