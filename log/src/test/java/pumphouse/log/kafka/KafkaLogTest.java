package pumphouse.log.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import pumphouse.log.Bookmark;
import pumphouse.log.LogException;
import pumphouse.log.LogRecord;
import pumphouse.log.NewRecord;
import pumphouse.log.Page;
import pumphouse.log.Receipt;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamReader;
import pumphouse.log.Transaction;
import pumphouse.testkit.Eventually;
import pumphouse.testkit.SecondBroker;
import pumphouse.testkit.TestKafka;

/** Two servers' logs on one broker. */
class KafkaLogTest {
    private static final AtomicLong CLOCK_AHEAD = new AtomicLong();
    private static KafkaLog one;
    private static KafkaLog other;

    @BeforeAll
    static void open() {
        one = newLog();
        other = newLog();
    }

    @AfterAll
    static void close() {
        one.close();
        other.close();
    }

    @Test
    void aRecordIsWhereItsReceiptSaysForEveryServer() {
        StreamInfo stream = create("routed", 2);
        List<NewRecord> records = List.of(
                new NewRecord("low", BigInteger.ZERO, bytes("a"), 7),
                new NewRecord("high", BigInteger.ONE.shiftLeft(127), bytes("b"), NewRecord.NO_ROWTIME),
                new NewRecord("low", BigInteger.ONE, bytes("c"), NewRecord.NO_ROWTIME));

        Receipt receipt = one.ingest(new Transaction().append(stream, records)).join();

        assertThat(receipt.shards()).containsExactly(0, 1, 0);
        assertThat(receipt.positions()).containsExactly(1, 1, 2);
        Page first = other.read(stream, 0, 0, 1, 1000);
        assertThat(first.caughtUp()).isFalse();
        assertThat(first.records()).singleElement().satisfies(record -> {
            assertThat(record.partitionKey()).isEqualTo("low");
            assertThat(record.rowtime()).isEqualTo(7);
            assertThat(record.position()).isEqualTo(1);
        });
        assertThat(texts(other.read(stream, 0, first.through(), 10, 1000).records()))
                .containsExactly("c");
        assertThat(texts(other.read(stream, 0, 0, 10, 1000).records())).containsExactly("a", "c");
        assertThat(Receipt.read(ByteBuffer.wrap(receipt.toBytes())))
                .usingRecursiveComparison()
                .isEqualTo(receipt);
    }

    @Test
    void readersPassHeartbeatsAndResumeFromABookmark() {
        StreamInfo stream = create("beating", 3);
        List<String> sent = IntStream.range(0, 40).mapToObj(Integer::toString).toList();
        for (int from = 0; from < sent.size(); from += 10) {
            one.heartbeat(stream, from == 0).join();
            put(stream, sent.subList(from, from + 10));
        }
        one.heartbeat(stream, false).join();

        List<String> read = new ArrayList<>();
        Bookmark end = other.end(stream);
        for (Bookmark place = Bookmark.START; !place.hasReached(end); ) {
            StreamReader reader =
                    other.reader(stream, Bookmark.parse(place.toString()).orElseThrow());
            read.addAll(texts(reader.next(end, 7, 1000)));
            place = reader.bookmark();
        }

        assertThat(read).containsExactlyInAnyOrderElementsOf(sent);
    }

    @Test
    void racingServersNeverBothWinAndTheLosersRecordsAreNotSeen() {
        StreamInfo stream = create("counted", 2);

        Stream.of(one, other, one, other)
                .map(log -> CompletableFuture.runAsync(
                        () -> IntStream.range(0, 5).forEach(turn -> count(log, stream)),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        one.catchUp();
        assertThat(one.value("count")).contains(bytes("20"));
        Eventually.passes(() -> assertThat(all(stream))
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.rangeClosed(1, 20).mapToObj(Integer::toString).toList()));
    }

    /** There are more notes than one poll gives, so the listener is called part of the way through them. */
    @Test
    void anExpectedValueIsNotSeenBeforeTheRestOfItsTransaction() {
        int notes = 10_001;
        Transaction transaction = new Transaction().expect("cursor", null).put("cursor", bytes("moved"));
        IntStream.range(0, notes).forEach(note -> transaction.put("note/" + note, bytes("read")));
        List<Integer> seenWithCursor = new CopyOnWriteArrayList<>();
        Runnable stop = other.onCommit(() -> {
            if (other.value("cursor").isPresent()) {
                seenWithCursor.add(other.values("note/").size());
            }
        });

        one.commit(transaction).join();

        Eventually.passes(() -> assertThat(seenWithCursor).contains(notes));
        stop.run();
        assertThat(seenWithCursor).containsOnly(notes);
    }

    /**
     * A broker that forgets such an abort leaves the records open, and the same producer's next commit takes them in. This
     * test must pass on a release of Kafka before {@link SafeBrokers} admits it.
     */
    @Test
    void recordsThatAreAbortedWhileTheirPartitionHasNoLeaderAreNotSeen() {
        one.settle().join();
        try (SecondBroker second = TestKafka.shared().addBroker()) {
            second.createTopic("log.leaderless");
            StreamInfo stream = create("leaderless", 1);
            AtomicBoolean written = new AtomicBoolean();
            Eventually.passes(() -> {
                Transaction doomed = appending(stream, List.of("batch"))
                        .expect("taken", bytes("never"))
                        .putReceipt("taken", receipt -> {
                            second.stop();
                            written.set(true);
                            return bytes("first");
                        });
                assertThatThrownBy(one.commit(doomed)::join).hasCauseInstanceOf(LogException.class);
                assertThat(written).isTrue();
            });
            second.start();

            Eventually.passes(() -> {
                if (one.value("taken").isEmpty()) {
                    one.commit(appending(stream, List.of("batch"))
                                    .expect("taken", null)
                                    .put("taken", bytes("again")))
                            .join();
                }
            });

            Eventually.passes(() -> assertThat(all(stream)).contains("batch"));
            assertThat(all(stream)).containsExactly("batch");
        }
    }

    /** The commit lands after the second server has looked at its catalog, and before that server checks. */
    @Test
    void aRepeatThatOvertakesTheFirstTryIsTakenOnce() {
        StreamInfo stream = create("overtaken", 1);
        Transaction slow = appending(stream, List.of("batch"))
                .expect("key", null)
                .putReceipt("key", receipt -> {
                    other.commit(appending(stream, List.of("batch"))
                                    .expect("key", null)
                                    .put("key", bytes("repeat")))
                            .join();
                    return bytes("first");
                });

        assertThatThrownBy(one.commit(slow)::join).hasCauseInstanceOf(LogException.class);

        Eventually.passes(() -> assertThat(all(stream)).contains("batch"));
        assertThat(all(stream)).containsExactly("batch");
    }

    /** The open transaction is that of a server whose commit has no known outcome yet. */
    @Test
    void aRepeatWaitsForTheOutcomeOfTheFirstTry() throws Exception {
        StreamInfo stream = create("undecided", 1);
        String catalog = one.settings().topicOf(Catalog.STREAM);
        try (var first = TestKafka.shared().producer(Map.of("transactional.id", "undecided"))) {
            first.initTransactions();
            first.beginTransaction();
            first.send(new ProducerRecord<>("log.undecided", bytes("batch"))).get();
            long offset = first.send(new ProducerRecord<>(catalog, bytes("undecided"), bytes("first")))
                    .get()
                    .offset();

            CompletableFuture<Receipt> repeat = other.commit(appending(stream, List.of("batch"))
                    .expect("undecided", null)
                    .put("undecided", bytes("repeat")));
            Eventually.passes(() -> assertThat(endOf(catalog)).isGreaterThan(offset + 1));
            first.commitTransaction();

            assertThatThrownBy(repeat::join).hasCauseInstanceOf(LogException.class);
        }
        Eventually.passes(() -> assertThat(all(stream)).contains("batch"));
        assertThat(all(stream)).containsExactly("batch");
    }

    @Test
    void aReaderThatIsPastTheEndOfItsShardDoesNotBeginAgain() {
        StreamInfo stream = create("shrunk", 1);
        put(stream, List.of("a", "b"));

        assertThatThrownBy(() -> one.read(stream, 0, 5, 6, 1, 1000))
                .isInstanceOf(LogException.class)
                .hasMessageContaining("Kafka has lost records of log.shrunk-0");
    }

    @Test
    void aServerWhoseCatalogHasLostRecordsCommitsNothingMore() throws Exception {
        KafkaSettings settings = KafkaSettings.at(TestKafka.shared().brokers(), "forgetful");
        String catalog = settings.topicOf(Catalog.STREAM);
        try (KafkaLog log = KafkaLog.open(settings, InstantSource.system())) {
            log.commit(new Transaction().put("lost", bytes("x"))).join();

            TestKafka.shared().admin().deleteTopics(List.of(catalog)).all().get();
            Eventually.passes(() -> TestKafka.shared().createTopic(catalog, 1, Topics.FOR_CATALOG));

            Eventually.passes(() -> assertThatThrownBy(log::catchUp).hasMessageContaining("Kafka has lost records"));
        }
    }

    @Test
    void aListenerHearsOfAnyProducersRecord() {
        StreamInfo stream = create("heard", 1);
        StreamReader reader = other.reader(stream, Bookmark.START);
        Eventually.passes(() -> assertThat(reader.mayHaveMore()).isFalse());
        AtomicBoolean heard = new AtomicBoolean();
        Runnable stop = other.onCommit(() -> heard.set(reader.mayHaveMore()));

        try (var producer = TestKafka.shared().producer(Map.of())) {
            var unused = producer.send(new ProducerRecord<>("log.heard", bytes("plain")));
        }

        Eventually.passes(() -> assertThat(heard).isTrue());
        stop.run();
        assertThat(texts(reader.next(Bookmark.END, 10, 1000))).containsExactly("plain");
    }

    @Test
    void aStreamChangesButIsNotReshardedAndANamesakeStartsEmpty() {
        StreamInfo stream = create("changing", 2);
        put(stream, List.of("old"));

        assertRefused(other.createStream("changing", 2, UnaryOperator.identity()), LogException.Reason.STREAM_EXISTS);
        assertRefused(
                one.changeStream(stream, (current, now) -> current.merge(0, 1, now)), LogException.Reason.UNSUPPORTED);
        assertRefused(one.createStream("two words", 1, UnaryOperator.identity()), LogException.Reason.UNSUPPORTED);
        other.changeStream(stream, (current, now) -> current.withAttributes(Map.of("tag", "x")))
                .join();
        one.changeStream(stream, (current, now) -> current.withRetention(Duration.ofDays(2)))
                .join();
        try (KafkaLog later = newLog()) {
            assertThat(later.stream("changing"))
                    .contains(stream.withAttributes(Map.of("tag", "x")).withRetention(Duration.ofDays(2)));
        }

        one.deleteStream(stream).join();
        StreamInfo namesake = create("changing", 3);
        put(namesake, List.of("new"));
        assertThat(all(namesake)).containsExactly("new");
        assertRefused(one.commit(appending(stream, List.of("late"))), LogException.Reason.NO_SUCH_STREAM);

        one.deleteStream(namesake).join();
        Eventually.passes(
                () -> assertThat(TestKafka.shared().admin().listTopics().names().get())
                        .doesNotContain("log.changing"));
    }

    @Test
    void trimmingLeavesWhatIsNeededAndAnOvertakenReaderIsTold() {
        StreamInfo stream = create("trimmed", 1);
        put(stream, List.of("a", "b", "c"));
        StreamReader slow = one.reader(stream, Bookmark.START);

        one.trim(stream, Bookmark.END);
        assertThat(all(stream)).containsExactly("a", "b", "c");
        CLOCK_AHEAD.set(Duration.ofDays(8).toMillis());
        one.trim(stream, Bookmark.of(2));
        CLOCK_AHEAD.set(0);

        assertThat(texts(slow.next(Bookmark.END, 10, 1000))).containsExactly("c");
        assertThat(slow.passedGap()).isTrue();
        assertThat(one.bookmarkBefore(stream, Long.MIN_VALUE)).isEqualTo(Bookmark.of(2));
        assertThat(one.bookmarkBefore(stream, Long.MAX_VALUE)).isEqualTo(Bookmark.of(3));
    }

    @Test
    void theLargestRecordAndALargeFileFit() {
        byte[] large = new byte[10 << 20];
        new Random(1).nextBytes(large);
        StreamInfo stream = create("large", 1);

        one.ingest(new Transaction().append(stream, List.of(new NewRecord("k", large))))
                .join();
        one.snapshots().save("file-1", large);

        other.catchUp();
        assertThat(other.read(stream, 0, 0, 1, 1).records().get(0).data()).isEqualTo(large);
        assertThat(other.snapshots().load("file-1")).contains(large);
        other.snapshots().delete("file-1");
        assertThat(other.snapshots().names()).isEmpty();
    }

    private static void count(KafkaLog log, StreamInfo stream) {
        byte[] old = log.value("count").orElse(null);
        String next = Integer.toString(old == null ? 1 : Integer.parseInt(new String(old, UTF_8)) + 1);
        try {
            log.commit(appending(stream, List.of(next)).expect("count", old).put("count", bytes(next)))
                    .join();
        } catch (CompletionException lost) {
            assertThat(((LogException) lost.getCause()).reason()).isEqualTo(LogException.Reason.CONFLICT);
            count(log, stream);
        }
    }

    /** With what is not committed. */
    private static long endOf(String topic) throws Exception {
        TopicPartition partition = new TopicPartition(topic, 0);
        return TestKafka.shared()
                .admin()
                .listOffsets(Map.of(partition, OffsetSpec.latest()))
                .partitionResult(partition)
                .get()
                .offset();
    }

    private static KafkaLog newLog() {
        return KafkaLog.open(
                KafkaSettings.at(TestKafka.shared().brokers(), "log"),
                () -> Instant.now().plusMillis(CLOCK_AHEAD.get()));
    }

    private static StreamInfo create(String name, int shards) {
        StreamInfo stream =
                one.createStream(name, shards, UnaryOperator.identity()).join();
        other.catchUp();
        return stream;
    }

    private static Transaction appending(StreamInfo stream, List<String> texts) {
        return new Transaction()
                .append(
                        stream,
                        texts.stream()
                                .map(text -> new NewRecord(text, bytes(text)))
                                .toList());
    }

    private static void put(StreamInfo stream, List<String> texts) {
        one.ingest(appending(stream, texts)).join();
    }

    private static List<String> all(StreamInfo stream) {
        return texts(other.reader(stream, Bookmark.START).next(Bookmark.END, 1000, 1 << 20));
    }

    private static void assertRefused(CompletableFuture<?> request, LogException.Reason reason) {
        assertThatThrownBy(request::join)
                .cause()
                .isInstanceOfSatisfying(
                        LogException.class,
                        refusal -> assertThat(refusal.reason()).isEqualTo(reason));
    }

    private static List<String> texts(List<LogRecord> records) {
        return records.stream().map(record -> new String(record.data(), UTF_8)).toList();
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
