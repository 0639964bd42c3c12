package pumphouse.connectors.slack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import pumphouse.connectors.Bench;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Parcel;
import pumphouse.connectors.TryAgain;
import pumphouse.testkit.TestSlack;
import pumphouse.testkit.WebServer.Reply;

class SlackTest {
    private static final String ALERT = """
            CREATE SOURCE speeds ("road" VARCHAR, speed INTEGER);
            CREATE ALERT jam ON speeds PARTITION BY road WHEN speed < 40 MESSAGE 'Jam on ' || road;
            CREATE SINK told FROM jam WITH (connector = 'slack', url = '%s');
            """;

    private final Bench bench = new Bench();
    private final TestSlack slack = new TestSlack(bench);

    @AfterEach
    void everyRequestWasRight() {
        slack.close();
        assertThat(slack.faults()).isEmpty();
    }

    @Test
    void anAlertShowsItsMessageAndHowItEnded() throws Exception {
        deliver(bench.parcel(List.of(
                List.of("E17", "firing", "Jam on E17"),
                List.of("E17", "expired", "Jam on E17"),
                Arrays.asList("E19", "resolved", null))));

        assertThat(slack.messages()).containsExactly("Jam on E17\nJam on E17 (expired)\nroad: E19, STATE: resolved");
    }

    @Test
    void otherRowsShowTheirColumns() throws Exception {
        bench.sink(
                        "CREATE SOURCE s (a VARCHAR, b VARCHAR); CREATE SINK k FROM s WITH (connector = 'slack', url = '%s');"
                                .formatted(slack.url()))
                .deliver(bench.parcel(List.of(Arrays.asList("x", null))));

        assertThat(slack.messages()).containsExactly("a: x, b: NULL");
    }

    @Test
    void textStaysText() throws Exception {
        String text = "<!channel> <@U123> @here <https://example.com|click> *bold* :fire: &lt; ```";

        deliver(alerts(List.of(text)));

        assertThat(slack.messages()).containsExactly(text);
    }

    @Test
    void aBurstBecomesFewMessagesASecondApart() throws Exception {
        List<String> burst = IntStream.range(0, 500)
                .mapToObj(road -> "Jam on road <" + road + ">")
                .toList();

        deliver(alerts(burst));

        assertThat(slack.lines()).isEqualTo(burst);
        assertThat(slack.server().requests()).hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"x", "&", "🚗"})
    void aLongRowIsCutBetweenCharactersAndSaysSo(String character) throws Exception {
        deliver(alerts(List.of(character.repeat(5_000))));

        Matcher shown = Pattern.compile("((?:" + character + ")++)… \\((\\d+) more characters\\)")
                .matcher(slack.messages().get(0));
        assertThat(shown.matches()).isTrue();
        assertThat(shown.group(1).length() / character.length() + Integer.parseInt(shown.group(2)))
                .isEqualTo(5_000);
    }

    @ParameterizedTest
    @CsvSource({
        "429, rate_limited",
        "500, rollup_error",
        "403, action_prohibited",
        "404, no_service",
        "410, channel_is_archived",
        "400, invalid_token",
        "200, '{\"ok\":false}'"
    })
    void whatIsNotTheRowsFaultIsTriedAgainWithoutRepeats(int status, String error) throws Exception {
        Destination channel = bench.sink(ALERT.formatted(slack.url()));
        List<String> lines = List.of("a".repeat(2_000), "b".repeat(2_000));
        Parcel parcel = alerts(lines);
        slack.objectWith(text ->
                Optional.of(Reply.of(status, error).with("Retry-After", "30")).filter(reply -> text.startsWith("b")));
        assertThatThrownBy(() -> deliver(channel, parcel))
                .hasMessage("Slack answered " + status + ": " + error)
                .isInstanceOfSatisfying(
                        TryAgain.class, again -> assertThat(again.after()).hasSeconds(30));

        slack.objectWith(text -> Optional.empty());
        deliver(channel, parcel);

        assertThat(slack.lines()).isEqualTo(lines);
        assertThat(bench.refused()).isEmpty();
    }

    @Test
    void aRowThatSlackRefusesDoesNotTakeOthersWithIt() throws Exception {
        slack.objectWith(text -> Optional.of(Reply.of(400, "invalid_blocks")).filter(reply -> text.contains("odd")));

        deliver(alerts(List.of("a", "b", "c", "odd", "d", "e")));

        assertThat(slack.lines()).containsExactly("a", "b", "c", "d", "e");
        assertThat(bench.refused()).containsExactly(new Parcel.Refusal(3, "Slack answered 400: invalid_blocks"));
    }

    private Parcel alerts(List<String> messages) {
        return bench.parcel(messages.stream()
                .map(message -> List.of("E17", "firing", message))
                .toList());
    }

    private void deliver(Parcel parcel) throws Exception {
        deliver(bench.sink(ALERT.formatted(slack.url())), parcel);
    }

    private void deliver(Destination channel, Parcel parcel) throws Exception {
        while (true) {
            try {
                channel.deliver(parcel);
                return;
            } catch (TryAgain again) {
                if (!again.isPause()) {
                    throw again;
                }
                bench.pass(again.after());
            }
        }
    }
}
