package pumphouse.testkit;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.regex.Pattern;
import pumphouse.testkit.WebServer.Reply;

/**
 * Stands in for one incoming webhook of Slack, which cannot be run locally.
 *
 * <p>It holds requests to what Slack documents: JSON with a text or blocks, up to 50 blocks, 1 to 3,000 characters in a
 * section, and one message a second, with no allowance for bursts. It knows only section blocks. Whatever Slack would
 * refuse, or would show as anything but plain text, is kept in {@link #faults}.
 */
public final class TestSlack implements AutoCloseable {
    /** The part of the URL that is secret. */
    public static final String TOKEN = "n0tARea1S1ackWebhookT0ken";

    private static final String PATH = "/services/T0000000/B0000000/" + TOKEN;
    private static final int MOST_BLOCKS = 50;
    private static final int LONGEST_SECTION = 3_000;
    private static final int LONGEST_TEXT = 40_000;
    private static final Pattern UNESCAPED = Pattern.compile("[<>]|&(?!amp;|lt;|gt;)");
    private static final ObjectMapper JSON = new ObjectMapper();

    private final InstantSource clock;
    private final List<String> messages = new CopyOnWriteArrayList<>();
    private final List<String> faults = new CopyOnWriteArrayList<>();
    private final WebServer server = new WebServer(this::answer);
    private Function<String, Optional<Reply>> objection = text -> Optional.empty();
    private long lastPosted = Long.MIN_VALUE;

    public TestSlack(InstantSource clock) {
        this.clock = clock;
    }

    public String url() {
        return server.url(PATH);
    }

    /** To stop and start it, or to see the requests. */
    public WebServer server() {
        return server;
    }

    /** What the channel shows, with Slack's escapes undone. */
    public List<String> messages() {
        return List.copyOf(messages);
    }

    /** The lines of all messages. */
    public List<String> lines() {
        return messages.stream().flatMap(String::lines).toList();
    }

    /** Empty if every request was right. A message that came too soon only gets 429. */
    public List<String> faults() {
        return List.copyOf(faults);
    }

    /** Lets a test answer, in Slack's place, a message that would have been posted. */
    public synchronized void objectWith(Function<String, Optional<Reply>> changed) {
        objection = changed;
    }

    private synchronized Reply answer(WebServer.Request request) {
        if (!request.target().getPath().equals(PATH)) {
            return Reply.of(404, "no_team");
        }
        JsonNode payload;
        try {
            payload = JSON.readTree(request.body());
        } catch (JsonProcessingException malformed) {
            return fault("invalid_payload");
        }
        if (!request.method().equals("POST") || !request.header("Content-Type").startsWith("application/json")) {
            return fault("invalid_payload");
        }
        List<String> shown = new ArrayList<>();
        for (JsonNode block : payload.path("blocks")) {
            String text = block.at("/text/text").asText();
            if (!block.path("type").asText().equals("section")
                    || text.isEmpty()
                    || text.length() > LONGEST_SECTION
                    || shown.size() == MOST_BLOCKS) {
                return fault("invalid_blocks");
            }
            boolean plain = block.at("/text/type").asText().equals("plain_text")
                    && !block.at("/text/emoji").asBoolean(true);
            shown.add(unescaped(text, plain));
        }
        String text = payload.path("text").asText();
        if (shown.isEmpty() && text.isEmpty()) {
            return fault("no_text");
        }
        if (text.length() > LONGEST_TEXT) {
            faults.add("Slack would cut a text of " + text.length() + " characters");
        }
        String fallback = unescaped(
                text,
                !payload.path("mrkdwn").asBoolean(true)
                        && !payload.path("link_names").asBoolean());
        return post(shown.isEmpty() ? fallback : String.join("\n", shown));
    }

    private Reply post(String message) {
        if (clock.millis() - 1_000 < lastPosted) {
            return Reply.of(429, "rate_limited").with("Retry-After", "1");
        }
        return objection.apply(message).orElseGet(() -> {
            lastPosted = clock.millis();
            messages.add(message);
            return Reply.of(200, "ok");
        });
    }

    private String unescaped(String text, boolean plain) {
        if (!plain || UNESCAPED.matcher(text).find()) {
            faults.add("Slack would look for markup in: " + text);
        }
        return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    }

    private Reply fault(String error) {
        faults.add(error);
        return Reply.of(400, error);
    }

    @Override
    public void close() {
        server.close();
    }
}
