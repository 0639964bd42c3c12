package pumphouse.connectors.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import pumphouse.connectors.Bench;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Parcel;
import pumphouse.connectors.TryAgain;
import pumphouse.testkit.WebServer;
import pumphouse.testkit.WebServer.Reply;

class WebhookTest {
    private final Bench bench = new Bench();
    private final WebServer server = new WebServer(request -> Reply.of(204, ""));
    private final Parcel parcel = bench.parcel(List.of(List.of("one"), List.of("twö\r\nX: y"), List.of("three")));

    @AfterEach
    void stopServer() {
        server.close();
    }

    @Test
    void eachRowIsPostedUnderAKeyThatARepeatShares() throws Exception {
        open(", headers = 'Authorization: Bearer t'").deliver(parcel);
        parcel.headway().reach(0);
        open(", format = 'csv'").deliver(parcel);

        assertThat(keys()).containsExactly("1-0", "1-1", "1-2", "1-0", "1-1", "1-2");
        WebServer.Request second = server.requests().get(1);
        assertThat(second.method()).isEqualTo("POST");
        assertThat(second.body()).isEqualTo("{\"note\":\"twö\\r\\nX: y\"}");
        assertThat(second.header("Content-Type")).isEqualTo("application/json");
        assertThat(second.header("Authorization")).isEqualTo("Bearer t");
        assertThat(server.requests().get(3).body()).isEqualTo("one\n");
    }

    @ParameterizedTest
    @ValueSource(ints = {400, 413, 422})
    void aStatusThatBlamesTheRowRefusesItAlone(int status) throws Exception {
        server.answerWith(request -> Reply.of(request.body().contains("tw") ? status : 200, "bad note"));

        open("").deliver(parcel);

        assertThat(keys()).containsExactly("1-0", "1-1", "1-2");
        assertThat(bench.refused())
                .containsExactly(new Parcel.Refusal(1, "The server answered " + status + ": bad note"));
    }

    @ParameterizedTest
    @ValueSource(ints = {301, 307, 401, 403, 404, 408, 409, 410, 415, 429, 500, 503})
    void anyOtherIsTriedAgainFromThatRow(int status) throws Exception {
        Destination webhook = open("");
        server.answerWith(request ->
                Reply.of(request.body().contains("tw") ? status : 200, "").with("Location", "/other"));
        assertThatThrownBy(() -> webhook.deliver(parcel))
                .isInstanceOf(TryAgain.class)
                .hasMessage("The server answered " + status);

        server.answerWith(request -> Reply.of(202, ""));
        webhook.deliver(parcel);

        assertThat(keys()).containsExactly("1-0", "1-1", "1-1", "1-2");
        assertThat(bench.refused()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "7|7",
                "999999|3600",
                "soon|0",
                "Wed, 01 Jan 2020 00:00:00 GMT|0",
                "Fri, 01 Jan 2100 00:00:00 GMT|3600"
            })
    void retryAfterIsHonouredUpToAnHour(String header, long seconds) {
        server.answerWith(request -> Reply.of(429, "").with("Retry-After", header));

        assertThatThrownBy(() -> open("").deliver(parcel))
                .isInstanceOfSatisfying(
                        TryAgain.class, again -> assertThat(again.after()).hasSeconds(seconds));
    }

    private Destination open(String options) throws Exception {
        return bench.sink(
                "CREATE SOURCE notes (note VARCHAR); CREATE SINK hook FROM notes WITH (connector = 'webhook', url = '%s'%s);"
                        .formatted(server.url("/hook"), options));
    }

    private List<String> keys() {
        return server.requests().stream()
                .map(request -> request.header("Idempotency-Key"))
                .toList();
    }
}
