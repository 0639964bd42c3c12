package pumphouse.runtime.server;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.connectors.StartPoint;
import pumphouse.log.Bookmark;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.StreamReader;
import pumphouse.log.Transaction;
import pumphouse.runtime.connect.Inbound;
import pumphouse.runtime.connect.Outset;
import pumphouse.runtime.connect.SourceDriver;

/**
 * Settles where the drivers of a generation's sources begin, if that is not where they had come.
 *
 * @param previous the generation before it, if there is one
 * @param requested {@link Deployment#start}
 * @param seek where the application is moved to, if it is
 */
record SourceStarts(
        StreamLog log,
        Registry registry,
        @Nullable StoredApplication previous,
        @Nullable StartPoint requested,
        @Nullable StartPoint seek) {

    /** Adds to {@code opening} the places of the sources that preprocess a durable stream, and gives the others' outsets. */
    Map<String, Outset> settle(Program program, Transaction opening) {
        Map<String, Outset> outsets = new TreeMap<>();
        for (Supply supply : program.supplies()) {
            String upstream = supply.upstream();
            if (upstream == null) {
                outsetOf(supply, supply.driver(log, program.name(), null, null))
                        .ifPresent(outset -> outsets.put(supply.source().name(), outset));
            } else {
                seekOf(supply)
                        .or(() -> Optional.of(supply.start(requested))
                                .filter(first -> SourceDriver.positionOf(log, supply.stream())
                                        .isEmpty()))
                        .ifPresent(start -> supply.place(
                                log,
                                program.name(),
                                log.bookmarkBefore(registry.ensureStream(upstream), start.time()),
                                opening));
            }
        }
        return outsets;
    }

    private Optional<Outset> outsetOf(Supply supply, SourceDriver driver) {
        Optional<Outset> before = Optional.ofNullable(previous)
                .map(stored -> stored.outsets().get(supply.source().name()))
                .filter(outset -> outset.identity().equals(driver.identity()));
        long now = Math.max(log.now(), before.map(outset -> outset.given() + 1).orElse(0L));
        // An application that has been waiting for a sample was deployed when it began to wait.
        long deployed = previous == null || previous.hasBegun() ? now : previous.startTime();
        return seekOf(supply)
                .map(to -> new Outset(driver.identity(), to, now))
                .or(() -> before)
                .or(() -> Optional.of(supply.start(requested))
                        .filter(start -> start.equals(StartPoint.LATEST) && !driver.hasPosition())
                        .map(latest -> new Outset(driver.identity(), latest, deployed)));
    }

    /** A seek moves a source only past what it has yet to fetch. What it has fetched is replayed from the log. */
    private Optional<StartPoint> seekOf(Supply supply) {
        return Optional.ofNullable(seek).filter(to -> !to.equals(StartPoint.EARLIEST) && !hasFetchedSince(supply, to));
    }

    private boolean hasFetchedSince(Supply supply, StartPoint start) {
        StreamInfo stream = registry.ensureStream(supply.stream());
        StreamReader reader = log.reader(stream, log.bookmarkBefore(stream, start.time()));
        return !start.equals(StartPoint.LATEST)
                && Stream.generate(() -> reader.next(Bookmark.END, 100, 1 << 20))
                        .takeWhile(page -> !page.isEmpty())
                        .flatMap(List::stream)
                        .anyMatch(Inbound::isInput);
    }
}
