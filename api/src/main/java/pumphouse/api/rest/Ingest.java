package pumphouse.api.rest;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.Future;
import java.util.concurrent.CompletableFuture;
import pumphouse.log.Receipt;
import pumphouse.log.SequenceNumbers;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;

/** Takes a request's records, all or none, and answers as PutRecords does once they are on the disk. */
record Ingest(StreamLog log, IdempotencyKeys keys) {
    private static final int LONGEST_KEY = 256;

    Future<Void> put(Call call) {
        StreamInfo stream = call.stream(log);
        return call.onWorker(() -> commit(call, stream))
                .compose(outcome -> Future.fromCompletionStage(
                        outcome, call.routing().vertx().getOrCreateContext()))
                .compose(outcome -> {
                    if (outcome.repeated()) {
                        call.response().putHeader("Idempotent-Replayed", "true");
                    }
                    return call.answerWith(200, () -> describe(stream, outcome.receipt()));
                });
    }

    private CompletableFuture<IdempotencyKeys.Outcome> commit(Call call, StreamInfo stream) {
        Transaction records = new Transaction().append(stream, IngestBody.recordsOf(call));
        String key = call.header(IdempotencyKeys.HEADER).orElse(null);
        if (key == null) {
            return log.ingest(records).thenApply(receipt -> new IdempotencyKeys.Outcome(receipt, false));
        }
        if (key.isEmpty() || key.length() > LONGEST_KEY) {
            throw RestException.invalid(
                    IdempotencyKeys.HEADER, IdempotencyKeys.HEADER + " must have 1 to " + LONGEST_KEY + " characters");
        }
        return keys.ingestOnce(stream, key, call.body(), records);
    }

    private static ObjectNode describe(StreamInfo stream, Receipt receipt) {
        ObjectNode answer = Json.object().put("FailedRecordCount", 0);
        ArrayNode records = answer.putArray("Records");
        for (int index = 0; index < receipt.shards().length; index++) {
            int shard = receipt.shards()[index];
            records.addObject()
                    .put("SequenceNumber", SequenceNumbers.of(stream.id(), shard, receipt.positions()[index]))
                    .put("ShardId", SequenceNumbers.shardId(shard));
        }
        return answer;
    }
}
