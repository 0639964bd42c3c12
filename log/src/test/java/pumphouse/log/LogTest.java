package pumphouse.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogTest {
    private static final long START = 1_700_000_000_000L;

    private final AtomicLong clock = new AtomicLong(START);

    @TempDir
    private Path temporary;

    private Path folder;
    private Log log;

    @BeforeEach
    void open() {
        folder = temporary.resolve("data");
        log = Log.open(folder, () -> Instant.ofEpochMilli(clock.get()));
    }

    @AfterEach
    void close() {
        log.close();
    }

    @Test
    void recordsAndValuesSurviveReopeningAndTimeNeverGoesBack() {
        StreamInfo stream = create("s", 1);
        log.commit(new Transaction().append(stream, records("a")).put("cursor", new byte[] {7}))
                .join();
        log.close();
        clock.addAndGet(-60_000);
        open();

        Receipt receipt = put(stream, "b");

        assertThat(receipt.logTime()).isEqualTo(START);
        assertThat(log.stream("s")).contains(stream);
        assertThat(readAll(stream)).containsExactly("a", "b");
        assertThat(log.value("cursor")).contains(new byte[] {7});
    }

    @Test
    void aKeyGoesToTheShardOfItsMd5() {
        // The MD5 of "a" starts with 0c, that of "b" with 92, and that of "e" with e1.
        assertThat(put(create("s", 4), "a", "b", "e").shards()).containsExactly(0, 2, 3);
    }

    @Test
    void aReaderKeepsTheOrderOfArrivalAcrossStreamsAndReshards() {
        StreamInfo first = create("first", 3);
        StreamInfo second = create("second", 1);
        LogReader reader = log.reader(List.of(first, second), 0);
        Random random = new Random(1);
        List<String> sent = new ArrayList<>();
        List<String> read = new ArrayList<>();
        for (int round = 0; round < 60; round++) {
            String[] batch = random.ints(1 + random.nextInt(30))
                    .mapToObj(number -> number + " ".repeat(20_000))
                    .toArray(String[]::new);
            put(random.nextBoolean() ? first : second, batch);
            sent.addAll(List.of(batch));
            if (round == 20) {
                log.changeStream(
                                first,
                                (stream, now) -> stream.split(0, BigInteger.ONE.shiftLeft(125), now)
                                        .merge(1, 2, now))
                        .join();
            }
            read.addAll(texts(reader.next(Long.MAX_VALUE, 1 + random.nextInt(20), Long.MAX_VALUE)));
        }
        while (reader.mayHaveMore()) {
            read.addAll(texts(reader.next(Long.MAX_VALUE, 50, Long.MAX_VALUE)));
        }

        assertThat(read).isEqualTo(sent);
        assertThat(log.stream("first").orElseThrow().openShards())
                .extracting(Shard::number)
                .containsExactly(3, 4, 5);
    }

    @Test
    void aPageSaysWhereToGoOn() {
        StreamInfo stream = create("s", 1);
        put(stream, "a", "b", "c");

        Page first = log.read(stream, 0, 0, 2, Long.MAX_VALUE);
        Page second = log.read(stream, 0, first.through(), 2, Long.MAX_VALUE);

        assertThat(texts(first.records())).containsExactly("a", "b");
        assertThat(first.caughtUp()).isFalse();
        assertThat(texts(second.records())).containsExactly("c");
        assertThat(second.caughtUp()).isTrue();
    }

    @Test
    void aTransactionWhoseExpectationFailsWritesNothing() {
        StreamInfo stream = create("s", 1);
        Supplier<Transaction> once = () ->
                new Transaction().expect("key", null).put("key", new byte[1]).append(stream, records("a"));

        CompletableFuture<Receipt> first = log.commit(once.get());
        CompletableFuture<Receipt> second = log.commit(once.get());

        assertThat(first.join().shards()).hasSize(1);
        assertThatThrownBy(second::join).hasMessageContaining("The value of key has changed");
        assertThat(readAll(stream)).containsExactly("a");
    }

    @Test
    void aTimeIsFoundInEveryShard() {
        StreamInfo stream = create("s", 2);
        for (int second = 0; second < 50; second++) {
            clock.set(START + second * 1_000L);
            put(stream, Integer.toString(second));
        }

        for (int second = 0; second < 50; second++) {
            LogReader reader = log.reader(List.of(stream), log.positionBefore(stream, START + second * 1_000L - 1));
            assertThat(texts(reader.next(Long.MAX_VALUE, 1, 1))).containsExactly(Integer.toString(second));
        }
        assertThat(log.positionBefore(stream, START + 50_000))
                .isEqualTo(log.head().position());
    }

    @Test
    void retentionRemovesOnlyWhatIsOldAndUnneeded() {
        StreamInfo stream = create("s", 2);
        long needed = put(stream, "a", "b", "c").firstPosition();
        clock.addAndGet(Duration.ofDays(6).toMillis());
        put(stream, "d");
        clock.addAndGet(Duration.ofDays(2).toMillis());

        log.trim(any -> needed);
        assertThat(readAll(stream)).containsExactly("b", "c", "d");

        log.trim(any -> Long.MAX_VALUE);
        assertThat(readAll(stream)).containsExactly("d");
    }

    @Test
    void aStreamMadeAgainIsAnotherStream() {
        StreamInfo old = create("s", 1);
        put(old, "a");
        log.deleteStream(old).join();
        StreamInfo fresh = create("s", 1);
        log.trim(any -> 0);

        assertThatThrownBy(() -> put(old, "b")).hasMessageContaining("Stream s does not exist");
        assertThat(readAll(fresh)).isEmpty();
    }

    @Test
    void aBackupIsADataFolder() {
        StreamInfo stream = create("s", 1);
        put(stream, "a");
        log.snapshots().save("one", new byte[] {1});
        log.backup(temporary.resolve("copy"));
        put(stream, "b");
        log.close();

        log = Log.open(temporary.resolve("copy"), InstantSource.system());

        assertThat(readAll(stream)).containsExactly("a");
        assertThat(log.snapshots().load("one")).contains(new byte[] {1});
    }

    @Test
    void aFolderInUseIsRefused() {
        assertThatThrownBy(() -> Log.open(folder, InstantSource.system()))
                .hasMessageContaining("is in use by another server");
    }

    @Test
    void aFolderOfALaterFormatIsRefusedUntouched() throws IOException {
        Path later = Files.createDirectory(temporary.resolve("later"));
        Files.writeString(later.resolve("FORMAT"), "pumphouse data folder, format 99\n");

        assertThatThrownBy(() -> Log.open(later, InstantSource.system())).hasMessageContaining("format 99");
        assertThat(later.toFile().list()).containsExactly("FORMAT");
    }

    @Test
    void aFolderOfOtherFilesIsRefused() {
        assertThatThrownBy(() -> Log.open(temporary, InstantSource.system())).hasMessageContaining("holds other files");
    }

    @Test
    void sequenceNumbersHaveOneLengthAndNameTheirPlace() {
        String number = SequenceNumbers.of(12, 3, 456);

        assertThat(number).hasSize(56).startsWith("49").isLessThan(SequenceNumbers.of(12, 3, 1_000));
        assertThat(SequenceNumbers.parse(number)).contains(new SequenceNumbers.Place(12, 3, 456));
        assertThat(SequenceNumbers.parse("4912")).isEmpty();
    }

    private StreamInfo create(String name, int shards) {
        return log.createStream(name, shards, stream -> stream.withAttributes(Map.of("owner", "tests")))
                .join();
    }

    private Receipt put(StreamInfo stream, String... texts) {
        return log.ingest(new Transaction().append(stream, records(texts))).join();
    }

    private List<String> readAll(StreamInfo stream) {
        return texts(log.reader(List.of(stream), 0).next(Long.MAX_VALUE, 1_000, Long.MAX_VALUE));
    }

    private static List<NewRecord> records(String... texts) {
        return Stream.of(texts)
                .map(text -> new NewRecord(text.strip(), text.getBytes(StandardCharsets.UTF_8)))
                .toList();
    }

    private static List<String> texts(List<LogRecord> records) {
        return records.stream()
                .map(record -> new String(record.data(), StandardCharsets.UTF_8))
                .toList();
    }
}
