package pumphouse.cli.demo;

import java.time.Duration;
import java.util.List;
import java.util.Random;

/** A site's page views, of which a few are not JSON. */
final class VisitFeed implements Feed {
    private static final List<String> PAGES =
            List.of("Home", "Home", "Home", "Blog", "Blog", "Docs", "Docs", "Pricing", "Contact");
    private static final int VISITS_A_SECOND = 4;

    private final Producer producer;
    private final Random random = new Random(2);

    VisitFeed(Producer producer) {
        this.producer = producer;
    }

    @Override
    public Duration history() {
        return Duration.ofMinutes(1);
    }

    @Override
    public void play(long from, long to) {
        for (long visit = 0; visit < (to - from) * VISITS_A_SECOND; visit++) {
            producer.put(
                    "visitor-" + random.nextInt(200),
                    random.nextInt(25) == 0
                            ? "signed out"
                            : "{\"key\":\"" + PAGES.get(random.nextInt(PAGES.size())) + "\"}");
        }
        producer.flush();
    }
}
