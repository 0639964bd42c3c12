package pumphouse.log.kafka;

import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import pumphouse.log.LogException;

/** Kafka's failures as the log's. */
final class Failures {
    private Failures() {}

    static LogException of(Throwable failure) {
        Throwable cause = failure.getCause();
        if (cause != null && (failure instanceof ExecutionException || failure instanceof CompletionException)) {
            return of(cause);
        }
        if (failure instanceof LogException ours) {
            return ours;
        }
        boolean isFinal = failure instanceof RecordTooLargeException
                || failure instanceof InvalidTopicException
                || failure instanceof InvalidPartitionsException
                || failure instanceof PolicyViolationException;
        return isFinal
                ? new LogException(LogException.Reason.UNSUPPORTED, "Kafka refused", failure)
                : new LogException(LogException.Reason.UNAVAILABLE, "Kafka is not available", failure);
    }

    static LogException timeout(String waitingFor) {
        return new LogException(
                LogException.Reason.UNAVAILABLE, "Kafka is not available: gave up waiting for " + waitingFor);
    }

    /** For a partition that ends before a place that it has had, as after the election of a leader that was behind. */
    static LogException shrunk(TopicPartition partition) {
        return new LogException(
                LogException.Reason.UNAVAILABLE,
                "Kafka has lost records of " + partition + " that it had acknowledged");
    }

    /** Each of Kafka's futures has a time limit of its own. */
    static <T> T await(Future<T> answer) {
        try {
            return answer.get();
        } catch (ExecutionException failure) {
            throw of(failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw of(interrupted);
        }
    }
}
