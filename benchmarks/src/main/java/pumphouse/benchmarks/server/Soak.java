package pumphouse.benchmarks.server;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import pumphouse.benchmarks.BenchmarkFailure;
import pumphouse.benchmarks.Workspace;
import pumphouse.log.Log;

/** Keeps a server under an even load, and shows whether its memory and its data folder stay level. */
public record Soak(int minutes, List<String> javaOptions) {
    private static final int RECORDS_PER_SECOND = 10_000;
    private static final Duration RETENTION = Duration.ofMinutes(1);
    private static final int LOOKS_PER_MINUTE = 12;
    private static final double MEGABYTE = 1 << 20;

    /** How far the last third may be above the middle third. */
    private static final double FLAT = 1.1;

    private static final Pattern LIVE_BYTES = Pattern.compile("(?m)^Total\\s+\\d+\\s+(\\d+)");

    /** In bytes. Resident memory and the folder go up and down within a minute, so they are its peaks. */
    private record Minute(long resident, long heap, long folder) {}

    public void report() throws IOException, InterruptedException {
        if (minutes < 3) {
            throw new BenchmarkFailure("--minutes must be at least 3");
        }
        List<Minute> seen = new ArrayList<>();
        try (Workspace workspace = new Workspace()) {
            Installation installation = new Installation(workspace, javaOptions);
            createStreams(installation.data());
            try (Service server = installation.serve()) {
                server.endpoint().deploy("averages");
                Schedule schedule = new Schedule(System.nanoTime(), RECORDS_PER_SECOND);
                CompletableFuture<Void> load =
                        schedule.send(server.endpoint(), schedule.requestsIn(Duration.ofMinutes(minutes)));
                System.out.printf(
                        Locale.ROOT, "%-6s %14s %14s %14s%n", "minute", "resident MB", "live heap MB", "folder MB");
                for (int minute = 0; minute < minutes && !load.isDone(); minute++) {
                    seen.add(watch(server, installation.data(), schedule.start() + TimeUnit.MINUTES.toNanos(minute)));
                    print(minute + 1, seen.get(minute));
                }
                load.join();
            }
        }
        System.out.printf(
                Locale.ROOT,
                "%nsoak: the last third's median over the middle third's: resident %s, heap %s, folder %s%n",
                growth(seen, Minute::resident),
                growth(seen, Minute::heap),
                growth(seen, Minute::folder));
    }

    /** The Kinesis API allows no retention as short as this, so the streams are made before the server starts. */
    private static void createStreams(Path data) {
        try (Log log = Log.open(data, InstantSource.system())) {
            for (String name : List.of(Readings.STREAM, "averages")) {
                log.createStream(name, Readings.SHARDS, stream -> stream.withRetention(RETENTION))
                        .join();
            }
        }
    }

    private static Minute watch(Service server, Path data, long start) throws IOException, InterruptedException {
        String pid = Long.toString(server.pid());
        long resident = 0;
        long folder = 0;
        for (int look = 1; look <= LOOKS_PER_MINUTE; look++) {
            Senders.waitUntil(start + TimeUnit.MINUTES.toNanos(look) / LOOKS_PER_MINUTE);
            resident = Math.max(
                    resident,
                    1024
                            * Long.parseLong(
                                    Tools.run("ps", "-o", "rss=", "-p", pid).strip()));
            folder = Math.max(folder, sizeOf(data.toFile()));
        }
        Matcher live = LIVE_BYTES.matcher(Tools.run(Tools.ofJdk("jcmd"), pid, "GC.class_histogram"));
        if (!live.find()) {
            throw new BenchmarkFailure("jcmd did not tell the size of the heap");
        }
        return new Minute(resident, Long.parseLong(live.group(1)), folder);
    }

    /** A file that is deleted meanwhile counts as empty, where {@code Files.walk} would fail. */
    private static long sizeOf(File file) {
        File[] children = file.listFiles();
        return children == null
                ? file.length()
                : Stream.of(children).mapToLong(Soak::sizeOf).sum();
    }

    private static void print(int number, Minute minute) {
        System.out.printf(
                Locale.ROOT,
                "%-6d %14.0f %14.1f %14.0f%n",
                number,
                minute.resident / MEGABYTE,
                minute.heap / MEGABYTE,
                minute.folder / MEGABYTE);
    }

    private static String growth(List<Minute> seen, ToLongFunction<Minute> measure) {
        int third = seen.size() / 3;
        int last = seen.size() - third;
        double ratio =
                median(seen.subList(last, seen.size()), measure) / median(seen.subList(last - third, last), measure);
        return String.format(Locale.ROOT, "%.2f (%s)", ratio, ratio <= FLAT ? "flat" : "growing");
    }

    /** Not the peak: one minute that meets a snapshot being written is no growth. */
    private static double median(List<Minute> some, ToLongFunction<Minute> measure) {
        return (double) some.stream().mapToLong(measure).sorted().toArray()[some.size() / 2];
    }
}
