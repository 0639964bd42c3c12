package pumphouse.runtime.connect;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pumphouse.connectors.Batching;
import pumphouse.connectors.Cargo;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Fetched;
import pumphouse.connectors.Incoming;
import pumphouse.connectors.Option;
import pumphouse.connectors.Parcel;
import pumphouse.connectors.RecordSource;
import pumphouse.connectors.Settings;
import pumphouse.connectors.SinkConnector;
import pumphouse.connectors.SourceConnector;
import pumphouse.connectors.StartPoint;
import pumphouse.connectors.TryAgain;
import pumphouse.log.Bookmark;
import pumphouse.log.Log;
import pumphouse.log.LogException;
import pumphouse.log.LogRecord;
import pumphouse.log.StreamInfo;
import pumphouse.log.StreamLog;
import pumphouse.log.Transaction;
import pumphouse.rows.Batch;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.RecordLayout;
import pumphouse.sql.plan.Source;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlText;

/** Drivers are stepped by hand here, and replaced at random as a crash would, while their systems fail at random. */
class DriverSimulationTest {
    private static final Schema NUMBERS = Schema.of(new Field("n", SqlType.BIGINT));
    private static final Options NO_OPTIONS = new Options(Map.of(), new Span(new SqlText("test", ""), 0, 0));

    private final AtomicLong now = new AtomicLong(1_000_000);
    private Log log;

    @BeforeEach
    void openLog(@TempDir Path folder) {
        log = Log.open(folder, () -> Instant.ofEpochMilli(now.get()));
    }

    @AfterEach
    void closeLog() {
        log.close();
    }

    /** Keeps rows with the id of their parcel, and fails before or after it has. It refuses every seventh number. */
    private static final class Ledger implements SinkConnector, Destination {
        final List<Long> rows = new ArrayList<>();
        final Set<String> rowIds = new HashSet<>();
        final Map<String, List<Long>> offers = new HashMap<>();
        final List<Integer> widths = new ArrayList<>();
        final Random random;
        final Batching batching;
        String lastParcel = "";

        Ledger(Random random, Batching batching) {
            this.random = random;
            this.batching = batching;
        }

        @Override
        public String name() {
            return "ledger";
        }

        @Override
        public List<Option<?>> options() {
            return List.of();
        }

        @Override
        public Batching batching(Settings settings) {
            return batching;
        }

        @Override
        public Destination open(SinkConnector.Context context) {
            widths.add(context.cargo().schema().size());
            return this;
        }

        @Override
        public void deliver(Parcel parcel) throws IOException {
            List<Long> numbers = Arrays.stream(parcel.rows().words(0).values(), 0, parcel.size())
                    .boxed()
                    .toList();
            assertThat(offers.computeIfAbsent(parcel.id(), id -> numbers)).isEqualTo(numbers);
            assertThat(parcel.size()).isBetween(1, batching.rows());
            assertThat(parcel.rows().columns()).hasSize(widths.get(widths.size() - 1));
            assertThat(parcel.rowtimes()).containsExactly(numbers.toArray(Long[]::new));
            perhapsFail();
            if (!parcel.id().equals(lastParcel)) {
                parcel.refusals()
                        .report(IntStream.range(0, parcel.size())
                                .filter(row -> numbers.get(row) % 7 == 0)
                                .mapToObj(row -> new Parcel.Refusal(row, "unlucky"))
                                .toList());
                perhapsFail();
                numbers.stream().filter(number -> number % 7 != 0).forEach(rows::add);
                IntStream.range(0, parcel.size()).mapToObj(parcel.rowIds()).forEach(rowIds::add);
                lastParcel = parcel.id();
            }
            perhapsFail();
        }

        @Override
        public void close() {}

        private void perhapsFail() throws IOException {
            if (random.nextInt(6) == 0) {
                throw random.nextBoolean() ? new TryAgain("busy") : new IOException("down");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void aSinkDeliversOrRefusesEachRowOnceAndInOrder(long seed) throws Exception {
        Random random = new Random(seed);
        Ledger ledger =
                new Ledger(random, new Batching(1 + random.nextInt(40), 2_000, Duration.ofSeconds(random.nextInt(3))));
        StreamInfo rows = log.createStream("rows", 1, stream -> stream).join();
        StreamInfo refusals = log.createStream("refusals", 1, stream -> stream).join();
        SinkDriver.Job job = sinkJob(ledger);
        SinkDriver driver = new SinkDriver(log, job);
        long written = 0;
        CompletableFuture<Void> drained = new CompletableFuture<>();
        for (int turn = 0; !drained.isDone(); turn++) {
            if (turn < 200 && random.nextInt(3) == 0) {
                written = append(rows, written, 1 + random.nextInt(30), turn / 50 % 2 == 0);
            }
            if (turn < 300 && random.nextInt(10) == 0) {
                driver = new SinkDriver(log, job);
            }
            drained = turn == 300 ? driver.drain() : drained;
            now.addAndGet(random.nextInt(400));
            step(driver);
        }

        assertThat(ledger.rows)
                .isEqualTo(LongStream.range(0, written)
                        .filter(n -> n % 7 != 0)
                        .boxed()
                        .toList());
        assertThat(ledger.rowIds).hasSize((int) written);
        assertThat(ledger.widths).contains(1, 2);
        assertThat(read(refusals).map(record -> Refused.of(record).orElseThrow().rowtime()))
                .isEqualTo(LongStream.range(0, written)
                        .filter(n -> n % 7 == 0)
                        .boxed()
                        .toList());
        assertThat(driver.status())
                .extracting(ConnectorStatus::rows, ConnectorStatus::refused, ConnectorStatus::lagMillis)
                .containsExactly((long) ledger.rows.size(), written - ledger.rows.size(), 0L);
    }

    @Test
    void aParcelLingersUntilItsFirstRowIsOldEnough() throws Exception {
        Ledger ledger = new Ledger(new Random(0), new Batching(100, 1 << 20, Duration.ofSeconds(60)));
        StreamInfo rows = log.createStream("rows", 1, stream -> stream).join();
        SinkDriver driver = new SinkDriver(log, sinkJob(ledger));
        append(rows, 1, 2, true);
        now.addAndGet(45_000);
        append(rows, 3, 1, true);

        assertThat(driver.step()).hasSeconds(15);
        assertThat(driver.status().lagMillis()).isEqualTo(45_000);
        now.addAndGet(15_000);
        step(driver);

        assertThat(ledger.offers.values()).containsExactly(List.of(1L, 2L, 3L));
    }

    /** Counts from its position, in three partitions, and fails at random after it has moved on. */
    private record Counter(Random random) implements SourceConnector {
        @Override
        public String name() {
            return "counter";
        }

        @Override
        public List<Option<?>> options() {
            return List.of();
        }

        @Override
        public List<Option<?>> identity() {
            return List.of();
        }

        @Override
        public RecordSource open(SourceConnector.Context context) {
            AtomicLong next = new AtomicLong(
                    context.position() == null
                            ? 0
                            : ByteBuffer.wrap(context.position()).getLong());
            return new RecordSource() {
                @Override
                public Fetched fetch() throws IOException {
                    List<Incoming> records = LongStream.generate(next::getAndIncrement)
                            .limit(random.nextInt(5))
                            .mapToObj(n -> Incoming.of((int) n % 3, "key:" + n, new byte[] {1}))
                            .toList();
                    if (random.nextInt(5) == 0) {
                        throw new IOException("down");
                    }
                    byte[] position =
                            ByteBuffer.allocate(Long.BYTES).putLong(next.get()).array();
                    return new Fetched(records, position, 3, random.nextBoolean(), Duration.ZERO);
                }

                @Override
                public void close() {}
            };
        }
    }

    @Test
    void aSourceTakesEachRecordOnceThoughADriverThatWasReplacedRunsOn() throws Exception {
        Random random = new Random(1);
        StreamInfo stream = log.createStream("records", 1, info -> info).join();
        SourceDriver.Job job = sourceJob(random);
        List<SourceDriver> drivers = List.of(new SourceDriver(log, job), new SourceDriver(log, job));
        for (int turn = 0; turn < 400; turn++) {
            step(drivers.get(turn / 7 % 2));
        }

        List<LogRecord> taken =
                read(stream).filter(Inbound::isInput).map(Inbound::unframed).toList();
        assertThat(taken).hasSizeGreaterThan(300);
        assertThat(taken.stream().map(record -> record.shard() + " " + record.partitionKey()))
                .isEqualTo(IntStream.range(0, taken.size())
                        .mapToObj(n -> n % 3 + " key:" + n)
                        .toList());
    }

    @Test
    void rowsThatFollowARestoreGetIdsOfTheirOwn(@TempDir Path folder) throws Exception {
        Ledger ledger = new Ledger(new Random(0), new Batching(100, 1 << 20, Duration.ZERO));
        StreamInfo rows = log.createStream("rows", 1, stream -> stream).join();
        SinkDriver.Job job = sinkJob(ledger);
        log.backup(folder.resolve("backup"));
        for (int number = 1; number <= 2; number++) {
            now.addAndGet(1_000);
            append(rows, number, 1, true);
            for (SinkDriver driver = new SinkDriver(log, job); driver.hasBacklog(); ) {
                step(driver);
            }
            log.close();
            log = Log.open(folder.resolve("backup"), () -> Instant.ofEpochMilli(now.get()));
        }
        log.close();

        assertThat(ledger.rowIds).hasSize(2);
    }

    @Test
    void aRecordThatTheLogCannotTakeIsRejectedAndTheNextIsTaken() throws Exception {
        StreamInfo stream = log.createStream("records", 1, info -> info).join();
        StreamLog takesNoData = (StreamLog) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {StreamLog.class},
                (proxy, method, arguments) ->
                        method.getName().equals("largestRecord") ? 0 : method.invoke(log, arguments));
        SourceDriver driver = new SourceDriver(takesNoData, sourceJob(new Random(1)));
        for (int turn = 0; turn < 10; turn++) {
            step(driver);
        }

        assertThat(read(stream).filter(record -> Inbound.useOf(record) != null))
                .hasSizeGreaterThan(1)
                .allMatch(record -> record.partitionKey().endsWith("A record has 1 bytes, and the log takes 0"));
    }

    private static SourceDriver.Job sourceJob(Random random) {
        Source source = new Source("S", NUMBERS, new RecordLayout(List.of(), NO_OPTIONS), List.of(), null, Set.of());
        return new SourceDriver.Job(
                "app",
                new Counter(random),
                new Settings(NO_OPTIONS, null),
                source,
                "records",
                StartPoint.EARLIEST,
                null);
    }

    private SinkDriver.Job sinkJob(Ledger ledger) {
        log.commit(SinkCursor.create(new Transaction(), "id", log.stream("rows").orElseThrow(), Bookmark.START))
                .join();
        return new SinkDriver.Job(
                "app", "S", "id", "ROWS", ledger, new Settings(NO_OPTIONS, null), new RowFreight(), "refusals");
    }

    /** Appends numbers, which are their own ROWTIMEs, in one column or in two. Returns the next number. */
    private long append(StreamInfo stream, long first, int count, boolean narrow) {
        long[] numbers = LongStream.range(first, first + count).toArray();
        Schema schema = narrow ? NUMBERS : NUMBERS.concat(Schema.of(new Field("again", SqlType.BIGINT)));
        Batch rows = new Batch(count, Collections.nCopies(schema.size(), new WordColumn(numbers)));
        log.commit(new Transaction()
                        .append(stream, new RowFreight.Packer(new Cargo(schema, List.of(), false)).pack(rows, numbers)))
                .join();
        return first + count;
    }

    private static void step(Driver driver) throws Exception {
        try {
            var unused = driver.step();
        } catch (TryAgain passing) {
            driver.interrupted();
        } catch (IOException | LogException failure) {
            driver.interrupted();
            driver.reset();
        }
    }

    private Stream<LogRecord> read(StreamInfo stream) {
        return log.reader(stream, Bookmark.START).next(Bookmark.END, 100_000, Long.MAX_VALUE).stream();
    }
}
