package pumphouse.runtime.server;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.log.Bookmark;
import pumphouse.log.Log;
import pumphouse.log.LogRecord;
import pumphouse.log.StreamReader;
import pumphouse.runtime.connect.DurableStreamSource;
import pumphouse.runtime.connect.Inbound;
import pumphouse.runtime.connect.SourceDriver;

/**
 * Carries a source over a redeploy that gives it a function, or takes that away. It then reads another stream of the log,
 * and must go on with the very record that it had come to.
 *
 * @param committed the position at which the old generation has ended
 */
record PreprocessingChanges(Log log, long committed, boolean discard) {
    void handOver(Program before, Program after) {
        for (Intake now : after.intakes()) {
            before.intakes().stream()
                    .filter(then -> then.source().name().equals(now.source().name()))
                    .filter(then -> then.durableStream().isPresent()
                            && then.durableStream().equals(now.durableStream()))
                    .forEach(then -> handOver(after.name(), then.supply(), now.supply()));
        }
    }

    private void handOver(String application, @Nullable Supply then, @Nullable Supply now) {
        if (then == null && now != null) {
            now.place(log, application, Bookmark.of(committed));
        } else if (then != null && now == null && !discard && hasRecordsUnderWay(then)) {
            throw new ApplicationException(
                    ApplicationException.Reason.IN_USE,
                    "Records would be lost that the function of %s has not yet answered. Let it catch up, or deploy with --discard"
                            .formatted(then.source().name()));
        }
    }

    /** Whether some record is behind the application's position, and its answer is not. The order of the two reads matters. */
    private boolean hasRecordsUnderWay(Supply supply) {
        Bookmark fetched = SourceDriver.positionOf(log, supply.stream())
                .map(DurableStreamSource::bookmarkAt)
                .orElse(Bookmark.START);
        return read(requireNonNull(supply.upstream()), fetched, Bookmark.of(committed))
                        .findAny()
                        .isPresent()
                || read(supply.stream(), Bookmark.of(committed), Bookmark.END).anyMatch(Inbound::isInput);
    }

    private Stream<LogRecord> read(String stream, Bookmark after, Bookmark upTo) {
        StreamReader reader = log.reader(log.stream(stream).orElseThrow(), after);
        return Stream.generate(() -> reader.next(upTo, 1, 1))
                .takeWhile(page -> !page.isEmpty())
                .flatMap(List::stream);
    }
}
