package pumphouse.api.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Future;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;

/** Dashboards, which are kept among the log's values. What a panel shows is the console's business. */
record Dashboards(StreamLog log) {
    static final int FORMAT_VERSION = 1;

    private static final String PREFIX = "dashboard/";

    /** The dashboard that an application's last deploy brought, which tells whether the next brings another. */
    private static final String SHIPPED = "shipped-dashboard/";

    private static final int MOST_DASHBOARDS = 1_000;
    private static final int MOST_PANELS = 100;
    private static final int MOST_BYTES = 256 << 10;

    /** Checks a dashboard, and returns it as it is stored. */
    static byte[] checked(Value dashboard) {
        if (!dashboard.node().isObject()) {
            throw dashboard.invalid("must be an object");
        }
        Value version = dashboard.get("version");
        if (!version.node().isInt() || version.node().intValue() != FORMAT_VERSION) {
            throw version.invalid("must be " + FORMAT_VERSION + ", the only format that this program reads");
        }
        var unused = dashboard.get("title").text();
        List<Value> panels = dashboard.get("panels").items();
        panels.forEach(panel -> panel.get("title").text());
        byte[] stored = dashboard.node().toString().getBytes(StandardCharsets.UTF_8);
        if (panels.size() > MOST_PANELS || stored.length > MOST_BYTES) {
            throw dashboard.invalid("may have %d panels and %d KB".formatted(MOST_PANELS, MOST_BYTES >> 10));
        }
        return stored;
    }

    /** Stores it under the application's name, unless the last deploy brought the same: what was edited since then stays. */
    void ship(String application, byte[] dashboard) {
        if (!Arrays.equals(dashboard, log.value(SHIPPED + application).orElse(null))) {
            log.commit(new Transaction().put(PREFIX + application, dashboard).put(SHIPPED + application, dashboard))
                    .join();
        }
    }

    /** Removes the one that came with the application, if one did. */
    void withdraw(String application) {
        if (log.value(SHIPPED + application).isPresent()) {
            log.commit(new Transaction().delete(PREFIX + application).delete(SHIPPED + application))
                    .join();
        }
    }

    Future<Void> list(Call call) {
        return call.answerWith(200, () -> {
            call.expectOnly();
            Set<String> shipped = log.values(SHIPPED).keySet();
            ObjectNode answer = Json.object();
            ArrayNode dashboards = answer.putArray("dashboards");
            log.values(PREFIX).forEach((name, stored) -> {
                JsonNode dashboard = Value.parse(stored).node();
                dashboards
                        .addObject()
                        .put("name", name)
                        .put("title", dashboard.path("title").asText())
                        .put("panels", dashboard.path("panels").size())
                        .put("application", shipped.contains(name) ? name : null);
            });
            return answer;
        });
    }

    Future<Void> get(Call call) {
        return call.answerWith(200, () -> Value.parse(find(call)).node());
    }

    Future<Void> put(Call call) {
        return call.answerWith(200, () -> {
            call.expectOnly();
            if (!call.name().matches("[\\w.-]{1,128}")) {
                throw RestException.invalid(
                        "name", "name must be 1 to 128 letters, digits, dots, hyphens and underscores");
            }
            if (log.value(PREFIX + call.name()).isEmpty() && log.values(PREFIX).size() >= MOST_DASHBOARDS) {
                throw RestException.invalid(
                        "name", "The server has " + MOST_DASHBOARDS + " dashboards, which is its limit");
            }
            Value dashboard = Value.parse(call.body());
            log.commit(new Transaction().put(PREFIX + call.name(), checked(dashboard)))
                    .join();
            return dashboard.node();
        });
    }

    Future<Void> delete(Call call) {
        return call.answerWith(200, () -> {
            var unused = find(call);
            log.commit(new Transaction().delete(PREFIX + call.name())).join();
            return Json.object().put("deleted", call.name());
        });
    }

    private byte[] find(Call call) {
        call.expectOnly();
        return log.value(PREFIX + call.name())
                .orElseThrow(() -> new RestException(
                        404, "NO_SUCH_DASHBOARD", "name", "There is no dashboard called " + call.name()));
    }
}
