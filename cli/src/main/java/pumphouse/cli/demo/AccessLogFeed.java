package pumphouse.cli.demo;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** An Apache access log that grows, of a site that a scanner pesters now and then. */
final class AccessLogFeed implements Feed {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("dd/MMM/yyyy:HH:mm:ss Z", Locale.US).withZone(ZoneOffset.UTC);
    private static final List<String> PAGES = List.of("/", "/docs", "/blog", "/pricing", "/logo.png");
    private static final int SCAN_EVERY_SECONDS = 100 * 60;
    private static final int SCAN_SECONDS = 10 * 60;

    private final Path file;
    private final Random random = new Random(3);

    /** The scanner first came a quarter of an hour before the start. */
    private final long scanStart = Instant.now().getEpochSecond() - 15 * 60;

    AccessLogFeed(Path folder) {
        file = folder.resolve("access.log");
    }

    @Override
    public Duration history() {
        return Duration.ofHours(4);
    }

    @Override
    public void play(long from, long to) throws IOException {
        try (Writer log = Files.newBufferedWriter(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            for (long second = from; second < to; second++) {
                String time = TIME.format(Instant.ofEpochSecond(second));
                double visits = 2 + 0.6 * Math.sin(second / 3_000.0) + random.nextDouble();
                for (int visit = 1; visit < visits; visit++) {
                    log.write(line(
                            1 + random.nextInt(200), time, PAGES.get(random.nextInt(PAGES.size())), usualStatus()));
                }
                if (second >= scanStart && (second - scanStart) % SCAN_EVERY_SECONDS < SCAN_SECONDS) {
                    log.write(line(250, time, "/admin", 403) + line(250, time, "/backup.zip", 404));
                }
            }
        }
    }

    private int usualStatus() {
        int draw = random.nextInt(1_000);
        if (draw < 960) {
            return draw < 880 ? 200 : 304;
        }
        return draw < 975 ? 301 : draw < 997 ? 404 : 500;
    }

    private String line(int client, String time, String page, int status) {
        return "10.0.0." + client + " - - [" + time + "] \"GET " + page + " HTTP/1.1\" " + status + " "
                + random.nextInt(9_000) + " \"-\" \"Mozilla/5.0\"\n";
    }
}
