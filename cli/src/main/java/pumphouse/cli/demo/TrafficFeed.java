package pumphouse.cli.demo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** The road authority's XML document, with jams that grow and dissolve at the usual places. */
final class TrafficFeed implements Feed {
    private static final int LIVE_SECONDS = 5;

    /** The past is fetched a document at a poll, so it is published sparsely. */
    private static final int PAST_SECONDS = 120;

    private static final List<String> BOTTLENECKS =
            List.of("Kennedytunnel", "Vilvoorde", "Gent", "Leuven", "Lummen", "Merksem");
    private static final double JAM_KILOMETRES = 7;

    private final TrafficSite site;
    private final Random random = new Random(1);
    private final List<Spot> bottlenecks = BOTTLENECKS.stream()
            .map(name -> {
                List<Spot> near = Motorways.POINTS.stream()
                        .map(Motorways.Point::spot)
                        .filter(spot -> spot.name().equals(name))
                        .toList();
                return near.get(Math.min(near.size() - 1, 3));
            })
            .toList();

    /** Writes the table of places. */
    TrafficFeed(TrafficSite site, Path places) throws IOException {
        this.site = site;
        Files.writeString(
                places,
                Motorways.POINTS.stream()
                        .map(point -> String.format(
                                Locale.ROOT,
                                "%d\t%s %s, km %d\t%.5f\t%.5f\n",
                                point.id(),
                                point.road(),
                                point.spot().name(),
                                point.along() * 3 / 2,
                                point.spot().latitude(),
                                point.spot().longitude()))
                        .collect(Collectors.joining("", "id\tlocatie\tlatitude\tlongitude\n", "")));
    }

    @Override
    public Duration history() {
        return Duration.ofHours(1);
    }

    @Override
    public void play(long from, long to) {
        int step = to - from > PAST_SECONDS ? PAST_SECONDS : LIVE_SECONDS;
        LongStream.range(from, to)
                .filter(second -> second % step == 0)
                .forEach(second -> site.publish(() -> documentAt(second)));
    }

    private String documentAt(long second) {
        return Motorways.POINTS.stream()
                .map(point -> """
                        <meetpunt unieke_id="%s"><actueel_publicatie>1</actueel_publicatie><defect>%s</defect>\
                        <meetdata klasse_id="2"><verkeersintensiteit>%s</verkeersintensiteit>\
                        <voertuigsnelheid_rekenkundig>%s</voertuigsnelheid_rekenkundig></meetdata></meetpunt>
                        """.formatted(
                        point.id(), point.id() % 97 == 0 ? 1 : 0, 5 + random.nextInt(25), speedAt(point, second)))
                .collect(Collectors.joining(
                        "",
                        "<miv><tijd_publicatie>" + Instant.ofEpochSecond(second) + "</tijd_publicatie>\n",
                        "</miv>\n"));
    }

    /** Each bottleneck swells and clears in a period of its own. The first never quite clears. */
    private long speedAt(Motorways.Point point, long second) {
        double congestion = 0;
        for (int index = 0; index < bottlenecks.size(); index++) {
            double wave = Math.sin(2 * Math.PI * second / (900 + 260.0 * index) + index);
            double severity = index == 0 ? 1.1 + 0.15 * wave : 0.55 + 0.6 * wave;
            double nearness =
                    Math.exp(-Math.pow(point.spot().kilometresTo(bottlenecks.get(index)) / JAM_KILOMETRES, 2));
            congestion = Math.max(congestion, severity * nearness);
        }
        double free = 108 + 8 * Math.sin(point.id());
        return Math.max(4, Math.round(free * (1 - 0.88 * Math.min(1, congestion)) + 2.5 * random.nextGaussian()));
    }
}
