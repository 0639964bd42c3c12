package pumphouse.api.rest;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import pumphouse.log.NewRecord;
import pumphouse.log.Transaction;

class StreamRoutesTest extends WithServer {
    @BeforeEach
    void createStream() {
        send("PUT /api/streams/events", "{\"shards\":2}").has(201);
    }

    @Test
    void createsListsChangesAndDeletes() {
        send("PUT /api/streams/events", "{\"retention_seconds\":60}").has(200);
        send("PUT /api/streams/events", "{\"shards\":3}").blames(409, "shards");
        send("PUT /api/streams/other", "{\"shards\":0}").blames(400, "shards");
        send("PUT /api/streams/%23own").blames(400, "name");

        assertThat(send("GET /api/streams").json().toString()).isEqualTo("""
                {"streams":[{"name":"events","shards":2,"retention_seconds":60,"created":"2024-03-01T10:00:00Z","records":0}]}""");
        send("DELETE /api/streams/events").has(200);
        send("GET /api/streams/events").blames(404, "name");
    }

    @Test
    void aTailFollowsFromTheLatestUntilItsStreamIsDeleted() {
        put("{\"n\":0}");
        Iterator<String> lines = follow();
        assertThat(lines.next()).startsWith("id: ");
        put("{\"n\":1}");
        assertThat(nextData(lines)).isEqualTo("{\"n\":1}");
        put("{\"n\":2}");
        assertThat(nextData(lines)).isEqualTo("{\"n\":2}");
        send("DELETE /api/streams/events").has(200);
        assertThat(nextData(lines)).isEqualTo("deleted");
    }

    @Test
    void aTailResumesAfterAnIdAndCarriesAnyBytes() {
        put(
                "{\"records\":[{\"data\":\"first\"},{\"data\":\"two\\nid: 1\"},{\"data-base64\":\"/w==\"},{\"data\":\"\\r\"}]}");
        long first = records("events").get(0).position();

        assertThat(send("GET /api/streams/events/tail?follow=false", "", "Last-Event-ID", "" + first)
                        .response()
                        .body())
                .isEqualTo("id: %d\n\nid: %d\ndata: two\ndata: id: 1\n\n".formatted(first, first + 1)
                        + "id: %d\nevent: base64\ndata: /w==\n\nid: %d\nevent: base64\ndata: DQ==\n\n"
                                .formatted(first + 2, first + 3)
                        + "event: end\ndata: caught up\n\n");
        send("GET /api/streams/events/tail", "", "Last-Event-ID", "999999").blames(400, "Last-Event-ID");
        send("GET /api/streams/events/tail?from=soon").blames(400, "from");
    }

    @Test
    void aSlowClientIsNotSentMoreThanItTakesAndIsToldWhatRetentionRemoved() {
        byte[] large = "x".repeat(1 << 20).getBytes(StandardCharsets.UTF_8);
        Iterator<String> lines = follow();
        server.log()
                .commit(new Transaction()
                        .append(
                                server.log().stream("events").orElseThrow(),
                                Collections.nCopies(64, new NewRecord("k", large))))
                .join();
        assertThat(nextData(lines)).hasSize(large.length);

        now.addAndGet(Duration.ofDays(8).toMillis());
        server.applications().trim();
        put("{\"last\":true}");

        List<String> rest = Stream.generate(() -> nextData(lines))
                .takeWhile(data -> !data.contains("last"))
                .map(data -> data.substring(0, 9))
                .toList();
        assertThat(rest).contains("Retention").hasSizeLessThan(48);
    }

    @Test
    void retentionOfWhatWasSentIsNoGap() {
        Iterator<String> lines = follow();
        put("{\"n\":1}");
        assertThat(nextData(lines)).isEqualTo("{\"n\":1}");
        send("PUT /api/streams/other").has(201);
        now.addAndGet(Duration.ofDays(8).toMillis());
        server.applications().trim();
        put("{\"n\":2}");

        assertThat(nextData(lines)).isEqualTo("{\"n\":2}");
    }

    private void put(String body) {
        send("PUT /api/streams/events/records", body).has(200);
    }

    private Iterator<String> follow() {
        return HTTP.sendAsync(
                        request("GET /api/streams/events/tail", HttpRequest.BodyPublishers.noBody()),
                        HttpResponse.BodyHandlers.ofLines())
                .join()
                .body()
                .iterator();
    }

    private static String nextData(Iterator<String> lines) {
        String line = lines.next();
        return line.startsWith("data: ") ? line.substring("data: ".length()) : nextData(lines);
    }
}
