package pumphouse.runtime.script;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.Setup;
import pumphouse.engine.spread.Signal;
import pumphouse.runtime.files.RunSettings;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.Source;

/** An application of a script, and the log that the script gives it. */
public record Recording(String title, Plan plan, Setup setup, List<Event> log) {
    /** One thing in the log. */
    public sealed interface Event {
        long time();
    }

    /** A record for a source. */
    public record Put(
            long time, String source, int shard, @Nullable String key, String text) implements Event {}

    /** The passing of time, or the end of the input. */
    public record Told(long time, Signal signal) implements Event {}

    static Recording of(String title, Fixture fixture, List<Action> actions) {
        List<Event> log = new ArrayList<>();
        long clock = RunSettings.DEFAULT_START;
        for (Action action : actions) {
            if (action instanceof Action.Clock move) {
                clock = move.time();
                log.add(new Told(clock, move.outage() ? Signal.OUTAGE : Signal.HEARTBEAT));
            } else if (action instanceof Action.End) {
                log.add(new Told(clock, Signal.FINISH));
            } else if (action instanceof Action.Put put) {
                for (LoggedRecord record : fixture.log(put, clock)) {
                    log.add(new Put(
                            clock,
                            record.source().name(),
                            record.shard(),
                            record.key(),
                            record.text().value()));
                }
            }
        }
        return new Recording(title, fixture.plan(), fixture.setup(1), log);
    }

    static Recording ofExpressions(String title, List<Source> sources) {
        long start = RunSettings.DEFAULT_START;
        return new Recording(
                title,
                new Plan(sources, List.of(), List.of(), List.of(), List.of(), List.of()),
                new Setup(start, Map.of(), Map.of(), Set.of(), Set.of(), 1),
                sources.stream()
                        .<Event>map(source -> new Put(start, source.name(), 0, null, Evaluation.RECORD))
                        .toList());
    }
}
