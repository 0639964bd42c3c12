package pumphouse.api.rest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import pumphouse.api.server.Settings;
import pumphouse.log.LogException;
import pumphouse.log.LogRecord;
import pumphouse.log.SequenceNumbers;

class IngestTest extends WithServer {
    private static final String PUT = "PUT /api/streams/events/records";

    @BeforeEach
    void createStream() {
        send("PUT /api/streams/events", "{\"shards\":4}").has(201);
    }

    @Test
    void anEnvelopeIsAnsweredAsPutRecordsIs() {
        JsonNode answer = send(PUT, """
                {"records":[{"data":"plain é","partition-key":"a"},{"data-base64":"e30=","partition-key":"b"}]}""").has(200).json();

        List<LogRecord> records = records("events");
        assertThat(texts("events")).containsExactly("plain é", "{}");
        assertThat(records).extracting(LogRecord::partitionKey).containsExactly("a", "b");
        assertThat(answer.get("FailedRecordCount").asInt()).isZero();
        assertThat(answer.findValuesAsText("SequenceNumber"))
                .isEqualTo(records.stream().map(SequenceNumbers::of).toList());
        assertThat(answer.findValuesAsText("ShardId")).containsExactly("shardId-000000000000", "shardId-000000000002");
    }

    @Test
    void jsonValuesAreKeptByteForByte() {
        send(
                        "POST /api/streams/events/records?partition-key=k",
                        "{\"n\": 1.50}\r\n\n{\"é\":{\"records\":2}}[{\"n\":3}, {}]")
                .has(200);
        send(PUT, "{\"records\":5}", "Content-Type", "application/x-ndjson").has(200);

        assertThat(texts("events"))
                .containsExactly("{\"n\": 1.50}", "{\"é\":{\"records\":2}}", "{\"n\":3}", "{}", "{\"records\":5}");
        assertThat(records("events").get(0).partitionKey()).isEqualTo("k");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"records":[{"data":"a"},{"data":5}]}           | records[1].data
            {"records":[{"partition-key":"a"}]}             | records[0].data
            {"records":[{"data":"a","partition-key":""}]}   | records[0].partition-key
            {"records":[{"data":"a","partitionKey":"b"}]}   | records[0].partitionKey
            {"records":[{"data-base64":"!"}]}               | records[0].data-base64
            {"records":{}}                                  | records
            {"records":[]}                                  | records
            {"n":1} {"n":                                   | body
            [{"n":1}                                        | body
            {"n":1} 7                                       | body
            {"records":[{"data":"a"}]} {"n":1}              | body
            """)
    void aBadBodyNamesItsFieldAndAddsNothing(String body, String field) {
        send(PUT, body).blames(400, field);
        assertThat(records("events")).isEmpty();
    }

    @Test
    void refusesTooManyRecordsAndUnknownOrHiddenStreams() {
        send(PUT, "{}".repeat(IngestBody.MOST_RECORDS + 1)).blames(413, "records");
        send("PUT /api/streams/nothing/records", "{}").blames(404, "name");
        String hidden = server.log().streams().get(0).name();
        assertThat(hidden).startsWith("#");
        send("PUT /api/streams/%23" + hidden.substring(1) + "/records", "{}").blames(404, "name");
        send("GET /api/streams/%23" + hidden.substring(1) + "/tail").blames(404, "name");
    }

    @Test
    void aRepeatedKeyGetsTheFirstAnswerEvenAfterARestart() {
        Answer first = send(PUT, "{\"n\":1}{\"n\":2}", "Idempotency-Key", "k").has(200);
        restart(Settings.of(folder.resolve("data"), 0));
        Answer second = send(PUT, "{\"n\":1}{\"n\":2}", "Idempotency-Key", "k").has(200);

        assertThat(second.json()).isEqualTo(first.json());
        assertThat(second.header("Idempotent-Replayed")).isEqualTo("true");
        send(PUT, "{\"n\":3}", "Idempotency-Key", "k").blames(422, "Idempotency-Key");
        assertThat(records("events")).hasSize(2);
    }

    @Test
    void racingRequestsWithOneKeyAddTheirRecordsOnce() {
        var racers = IntStream.range(0, 200)
                .mapToObj(racer ->
                        request(PUT, HttpRequest.BodyPublishers.ofString("{}"), "Idempotency-Key", "k" + racer / 20))
                .map(request -> HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofString()))
                .toList();

        assertThat(racers.stream()
                        .map(racer -> new Answer(racer.join()).has(200).json())
                        .distinct())
                .hasSize(10);
        assertThat(records("events")).hasSize(10);
    }

    @Test
    void aKeyExpiresAfterADayAndIsThenSwept() {
        send(PUT, "{}", "Idempotency-Key", "old").has(200);
        send(PUT, "{}", "Idempotency-Key", "used again").has(200);
        now.addAndGet(IdempotencyKeys.LIFETIME.toMillis() - 1);
        send(PUT, "{}", "Idempotency-Key", "used again").has(200);
        assertThat(records("events")).hasSize(2);
        now.incrementAndGet();
        send(PUT, "{}", "Idempotency-Key", "used again").has(200);
        assertThat(records("events")).hasSize(3);

        IntStream.range(0, IdempotencyKeys.SLICES).forEach(new IdempotencyKeys(server.log())::sweep);
        assertThat(server.log().values("idempotency/")).hasSize(1);
    }

    @Test
    void aLogThatCannotWriteIsARetryableRefusal() {
        assertThat(RestException.of(new LogException(LogException.Reason.DISK_FULL, "full"))
                        .status())
                .isEqualTo(503);
        server.log().close();

        assertThat(send(PUT, "{}").has(503).header("Retry-After")).isEqualTo("1");
        send("GET /health").has(503);
    }
}
