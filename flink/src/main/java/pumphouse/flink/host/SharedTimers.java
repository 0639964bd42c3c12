package pumphouse.flink.host;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.runtime.taskexecutor.GlobalAggregateManager;
import org.apache.flink.util.InstantiationUtil;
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

    /** Answers travel as bytes, since Flink's calls between processes cannot load a job's classes. */
    private List<Answer> exchange(List<Answer> answers) {
        try {
            Map<List<Integer>, byte[]> sent = new HashMap<>();
            for (Answer answer : answers) {
                sent.put(List.of(answer.stage, answer.task), InstantiationUtil.serializeObject(answer));
            }
            List<Answer> latest = new ArrayList<>();
            for (byte[] answer : jobManager.updateGlobalAggregate(name, sent, new Latest())) {
                latest.add(InstantiationUtil.deserializeObject(answer, Answer.class.getClassLoader()));
            }
            return latest;
        } catch (IOException unreachable) {
            throw new UncheckedIOException(unreachable);
        } catch (ClassNotFoundException ourOwn) {
            throw new IllegalStateException(ourOwn);
        }
    }

    /** Keeps the last answer for each stage and task. */
    private static final class Latest
            implements AggregateFunction<Map<List<Integer>, byte[]>, Map<List<Integer>, byte[]>, List<byte[]>> {
        @Override
        public Map<List<Integer>, byte[]> createAccumulator() {
            return new HashMap<>();
        }

        @Override
        public Map<List<Integer>, byte[]> add(Map<List<Integer>, byte[]> answers, Map<List<Integer>, byte[]> latest) {
            latest.putAll(answers);
            return latest;
        }

        @Override
        public List<byte[]> getResult(Map<List<Integer>, byte[]> latest) {
            return List.copyOf(latest.values());
        }

        @Override
        public Map<List<Integer>, byte[]> merge(Map<List<Integer>, byte[]> first, Map<List<Integer>, byte[]> second) {
            return add(second, first);
        }
    }
}
