package pumphouse.api.rest;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import pumphouse.store.rollup.Box;
import pumphouse.store.rollup.Geohash;
import pumphouse.store.rollup.History;
import pumphouse.store.rollup.Snapshot;
import pumphouse.store.rollup.Step;

/** Reads the question in the query of a call to history or snapshot. A parameter with no value counts as left out. */
final class RollupParameters {
    private static final int MOST_GEOHASHES = 256;
    private static final String TIME_FORMS =
            "a time such as 2024-03-01, 2024-03-01T10:00:00 or 2024-03-01T10:00:00Z, " + "or milliseconds since 1970";

    private final Call call;
    private final ZoneId zone;

    private RollupParameters(Call call, String... names) {
        call.expectOnly(names);
        this.call = call;
        zone = Objects.requireNonNullElse(
                read("tz", "a time zone such as Europe/Brussels", text -> Optional.of(ZoneId.of(withPlus(text)))),
                ZoneOffset.UTC);
    }

    static History history(Call call) {
        RollupParameters given = new RollupParameters(call, "geohashes", "from", "to", "step", "tz");
        Instant from = given.time("from");
        Instant to = given.time("to");
        if (from != null && to != null && to.isBefore(from)) {
            throw RestException.invalid("to", "to must not be before from");
        }
        return new History(given.geohashes(), from, to, given.length("step"), given.zone);
    }

    static Snapshot snapshot(Call call) {
        RollupParameters given =
                new RollupParameters(call, "at", "step", "tz", "precision", "lookback", "geohashes", "bbox");
        return new Snapshot(
                given.geohashes(),
                given.read("bbox", "west,south,east,north in degrees", Box::parse),
                given.text("precision")
                        .map(text -> (int) Call.number("precision", text, 1, Geohash.LONGEST))
                        .orElse(null),
                given.time("at"),
                given.length("step"),
                given.zone,
                given.length("lookback"));
    }

    private List<Geohash> geohashes() {
        List<String> names = call.routing().queryParams().getAll("geohashes").stream()
                .filter(list -> !list.isEmpty())
                .flatMap(list -> Arrays.stream(list.split(",", -1)))
                .toList();
        List<Geohash> cells = names.stream()
                .flatMap(name -> Geohash.parse(name.strip()).stream())
                .toList();
        if (cells.size() < names.size() || cells.size() > MOST_GEOHASHES) {
            throw RestException.invalid(
                    "geohashes",
                    "geohashes must be a list such as u155,u14d, of at most " + MOST_GEOHASHES + " geohashes");
        }
        return cells;
    }

    private @Nullable Step length(String name) {
        return read(name, Step.FORMS, Step::parse);
    }

    private @Nullable Instant time(String name) {
        return read(name, TIME_FORMS, text -> parseTime(text).map(time -> time.truncatedTo(ChronoUnit.MILLIS)));
    }

    /** Fewer digits are more likely seconds, or a year, than a moment early in 1970. */
    private Optional<Instant> parseTime(String text) {
        if (text.matches("0|\\d{11,14}")) {
            return Optional.of(Instant.ofEpochMilli(Long.parseLong(text)));
        } else if (!text.matches("\\d{4}-.*")) {
            return Optional.empty();
        }
        String time = text.length() == "2024-03-01".length()
                ? text + "T00:00"
                : withPlus(text.replaceFirst("^(.{10}) ", "$1T"));
        return Optional.of(
                time.matches(".*T.*[Z+-].*")
                        ? OffsetDateTime.parse(time).toInstant()
                        : LocalDateTime.parse(time).atZone(zone).toInstant());
    }

    /** The plus of an offset that was not escaped arrives as a blank. */
    private static String withPlus(String text) {
        return text.replace(' ', '+');
    }

    private Optional<String> text(String name) {
        return call.parameter(name).filter(text -> !text.isEmpty());
    }

    private <T> @Nullable T read(String name, String forms, Function<String, Optional<T>> parser) {
        RestException unreadable = RestException.invalid(name, name + " must be " + forms);
        try {
            return text(name)
                    .map(text -> parser.apply(text).orElseThrow(() -> unreadable))
                    .orElse(null);
        } catch (DateTimeException malformed) {
            throw unreadable;
        }
    }
}
