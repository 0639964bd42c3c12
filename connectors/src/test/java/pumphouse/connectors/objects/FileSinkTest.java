package pumphouse.connectors.objects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import pumphouse.connectors.Bench;
import pumphouse.connectors.Destination;
import pumphouse.connectors.Parcel;
import pumphouse.rows.GeoPoint;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.SqlException;

class FileSinkTest {
    private static final String ROWS = "CREATE SOURCE s (id INTEGER, \"Name\" VARCHAR);";
    private static final List<List<?>> TWO = List.of(List.of(1L, "a,\"b\"\n"), Arrays.asList(2L, null));

    private final Bench bench = new Bench();

    @TempDir
    Path temporary;

    @Test
    void aParcelThatIsOfferedAgainIsOneFileInFirehosesLayout() throws Exception {
        String sql = sink(ROWS, "format = 'json'");
        Parcel parcel = bench.parcelFor(sql, TWO);
        Files.writeString(
                Files.createDirectories(folder()).resolve("." + "0".repeat(32) + ".partial"),
                "left by a crash".repeat(9));

        deliver(sql, parcel);
        bench.pass(Duration.ofHours(3));
        deliver(sql, parcel);

        assertThat(names())
                .containsExactly("2024/03/01/10/sink-1-2024-03-01-10-00-00-00000000-0001-0000-0000-000000000001.jsonl");
        assertThat(files().get(0)).hasContent("{\"id\":1,\"Name\":\"a,\\\"b\\\"\\n\"}\n{\"id\":2,\"Name\":null}\n");
    }

    @Test
    void aPrefixPlacesTheTimeAndCsvHasAHeader() throws Exception {
        String sql = sink(
                ROWS,
                "format = 'csv', compression = 'gzip', prefix = '/day=!{timestamp:yyyy-MM-dd}/!{firehose:random-string}_'");
        deliver(sql, bench.parcelFor(sql, TWO));

        assertThat(names()).singleElement().asString().matches("day=2024-03-01/\\w{11}_sink-1-.*\\.csv\\.gz");
        try (InputStream text = new GZIPInputStream(Files.newInputStream(files().get(0)))) {
            assertThat(text).hasContent("id,Name\n1,\"a,\"\"b\"\"\n\"\n2,\n");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "prefix = '../up/'",
                "prefix = 'a/!{timestamp:''..''}/'",
                "prefix = '!{partitionKeyFromQuery:id}/'",
                "prefix = '!{timestamp:bad}'",
                "format = 'bytes'",
                "format = 'parquet', compression = 'gzip'"
            })
    void refusesOptionsThatCannotWork(String options) {
        assertThatThrownBy(() -> bench.plan(sink(ROWS, options)))
                .isInstanceOfSatisfying(
                        SqlException.class,
                        refusal -> assertThat(refusal.diagnostic().code()).isEqualTo(ErrorCode.INVALID_OPTION));
    }

    @Test
    void duckDbReadsEveryTypeFromParquet() throws Exception {
        String sql = sink("""
                CREATE STREAM s (b BOOLEAN, t TINYINT, m SMALLINT, i INTEGER, l BIGINT, d DECIMAL(19,2), r REAL, f DOUBLE,
                  "it""s'" VARCHAR, y VARBINARY, a DATE, h TIME, w TIMESTAMP,  p GEO_POINT);
                """, "format = 'parquet'");
        long bits = Double.doubleToLongBits(1.5);
        List<?> values = List.of(
                1L,
                -8L,
                300L,
                70_000L,
                Long.MIN_VALUE,
                Long.MAX_VALUE,
                bits,
                bits,
                "é😀",
                new byte[] {0, 65},
                -86_400_000L,
                3_723_004L,
                1_709_287_200_123L,
                new GeoPoint(51.2, 4.4));
        deliver(sql, bench.parcelFor(sql, List.of(values, Collections.nCopies(values.size(), null))));

        assertThat(duckDb("SELECT concat_ws('|', *COLUMNS(*)) FROM '%s'"))
                .containsExactly(
                        "true|-8|300|70000|-9223372036854775808|92233720368547758.07|1.5|1.5|é😀|\\x00A|1969-12-31"
                                + "|01:02:03.004|2024-03-01 10:00:00.123|{'lat': 51.2, 'lon': 4.4}",
                        "");
        assertThat(duckDb("SELECT column_name || ' ' || column_type FROM (DESCRIBE '%s')"))
                .contains("d DECIMAL(19,2)", "it\"s' VARCHAR", "w TIMESTAMP", "r FLOAT", "y BLOB");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"'json'", "'csv'", "'parquet'", "'json', compression = 'gzip'", "'csv', compression = 'gzip'"})
    void aRawArchiveGivesBackEachRecordOnceAndInOrder(String format) throws Exception {
        String sql = sink(ROWS, "raw = true, prefix = '!{firehose:random-string}', format = " + format);
        Random random = new Random(1);
        List<List<?>> records = new ArrayList<>();
        for (String key : List.of("", " a, \"b\"\r\n", "NULL", "é", "k", "k")) {
            byte[] data = new byte[records.size() == 4 ? 3 << 20 : records.size()];
            random.nextBytes(data);
            records.add(List.of(
                    1_700_000_000_001L + records.size() / 2, 10L + records.size(), records.size() % 3L, key, data));
        }
        deliver(sql, bench.parcelFor(sql, records.subList(2, 6)));
        deliver(sql, bench.parcelFor(sql, records.subList(0, 4)));

        List<List<?>> read = new ArrayList<>();
        try (ArchiveReader reader = new ArchiveReader(ArchiveReader.filesOf(folder()))) {
            for (ArchiveReader.Entry entry; (entry = reader.next()) != null; ) {
                read.add(List.of(entry.logTime(), entry.position(), (long) entry.shard(), entry.key(), entry.data()));
            }
            assertThat(reader.shardCount()).isEqualTo(3);
        }
        assertThat(Arrays.deepEquals(
                        read.stream().map(List::toArray).toArray(),
                        records.stream().map(List::toArray).toArray()))
                .as(read.toString())
                .isTrue();
    }

    @Test
    void whatIsNotAWholeArchiveOfThisVersionIsRefusedByName() throws Exception {
        String sql = sink(ROWS, "format = 'parquet'");
        deliver(sql, bench.parcelFor(sql, TWO));
        Path later = Files.writeString(temporary.resolve("later"), "{\"pumphouse_archive\":2}\n");
        Path cut = Files.writeString(temporary.resolve("cut"), "{\"pumphouse_archive\":1,\"log_ti");

        assertThatThrownBy(() -> new ArchiveReader(files()))
                .hasMessageContaining(".parquet is not part of a raw archive");
        assertThatThrownBy(() -> new ArchiveReader(List.of(later)))
                .hasMessageContaining("later is an archive in format 2");
        assertThatThrownBy(() -> new ArchiveReader(List.of(cut))).hasMessageContaining("cut is damaged");
    }

    private Path folder() {
        return temporary.resolve("out [1]");
    }

    private String sink(String declaration, String options) {
        return "%s CREATE SINK k FROM s WITH (connector = 'file', path = '%s', %s);"
                .formatted(declaration, folder(), options);
    }

    private void deliver(String sql, Parcel parcel) throws Exception {
        try (Destination destination = bench.sink(sql)) {
            destination.deliver(parcel);
        }
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> below = Files.walk(folder())) {
            return below.filter(Files::isRegularFile).toList();
        }
    }

    private List<String> names() throws IOException {
        return files().stream()
                .map(file -> folder().relativize(file).toString())
                .toList();
    }

    private List<String> duckDb(String query) throws Exception {
        List<String> rows = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query.formatted(temporary + "/**/*.parquet"))) {
            while (result.next()) {
                rows.add(result.getString(1));
            }
        }
        return rows;
    }
}
