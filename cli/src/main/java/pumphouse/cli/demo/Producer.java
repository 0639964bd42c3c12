package pumphouse.cli.demo;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import pumphouse.log.NewRecord;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;

/** Puts records in a durable stream, which it makes if need be. */
final class Producer {
    private static final int RECORDS_AT_ONCE = 5_000;

    private final StreamLog log;
    private final StreamInfo stream;
    private List<NewRecord> waiting = new ArrayList<>();

    Producer(StreamLog log, String name) {
        this.log = log;
        stream = log.stream(name)
                .orElseGet(() -> log.createStream(name, 1, created -> created).join());
    }

    void put(String key, String data) {
        waiting.add(new NewRecord(key, data.getBytes(StandardCharsets.UTF_8)));
        if (waiting.size() >= RECORDS_AT_ONCE) {
            flush();
        }
    }

    void flush() {
        List<NewRecord> records = waiting;
        waiting = new ArrayList<>();
        if (!records.isEmpty()) {
            log.ingest(new Transaction().append(stream, records)).join();
        }
    }
}
