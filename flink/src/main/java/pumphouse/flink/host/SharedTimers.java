package pumphouse.flink.host;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.runtime.taskexecutor.GlobalAggregateManager;
import pumphouse.engine.spread.Cause;
import pumphouse.engine.spread.Timers;

/**
 * Keeps each task's last answer in the JobManager. An answer depends on the log alone, so one from before a failure is
 * as good as a new one.
 *
 * @param name differs between applications, and between numbers of tasks
 */
record SharedTimers(GlobalAggregateManager jobManager, String name) implements Timers {
    private static final Duration BETWEEN_POLLS = Duration.ofMillis(2);

    private record Answer(int stage, int task, Cause asked, long[] lastTimers) implements Serializable {}

    @Override
    public void answer(int stage, int task, Cause asked, long[] lastTimers) {
        var unused = exchange(List.of(new Answer(stage, task, asked, lastTimers)));
    }

    @Override
    public List<long[]> await(Cause asked, int tasks) {
        while (true) {
            List<long[]> answers = exchange(List.of()).stream()
                    .filter(answer -> answer.asked.equals(asked))
                    .map(Answer::lastTimers)
                    .toList();
            if (answers.size() == tasks) {
                return answers;
            }
            try {
                Thread.sleep(BETWEEN_POLLS.toMillis());
            } catch (InterruptedException cancelled) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException("interrupted while waiting for the timers of " + name, cancelled);
            }
        }
    }

    private List<Answer> exchange(List<Answer> answers) {
        try {
            return jobManager.updateGlobalAggregate(name, answers, new Latest());
        } catch (IOException unreachable) {
            throw new UncheckedIOException(unreachable);
        }
    }

    private static final class Latest
            implements AggregateFunction<List<Answer>, Map<List<Integer>, Answer>, List<Answer>> {
        @Override
        public Map<List<Integer>, Answer> createAccumulator() {
            return new HashMap<>();
        }

        @Override
        public Map<List<Integer>, Answer> add(List<Answer> answers, Map<List<Integer>, Answer> latest) {
            answers.forEach(answer -> latest.put(List.of(answer.stage, answer.task), answer));
            return latest;
        }

        @Override
        public List<Answer> getResult(Map<List<Integer>, Answer> latest) {
            return List.copyOf(latest.values());
        }

        @Override
        public Map<List<Integer>, Answer> merge(Map<List<Integer>, Answer> first, Map<List<Integer>, Answer> second) {
            return add(getResult(second), first);
        }
    }
}
