package pumphouse.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StoreTest {
    @TempDir
    Path data;

    @Test
    void opensNothingUntilItIsUsed() {
        try (Store store = new Store(data, null)) {
            store.backup(data.resolve("copy"), () -> {});
            assertThat(data).isEmptyDirectory();
        }
    }

    @ParameterizedTest
    @EnumSource
    void refusesAnotherFormat(Dialect dialect) throws SQLException {
        StoreSettings settings = TestStores.settingsFor(dialect);
        try (Store store = new Store(data, settings);
                Connection writer = store.database().connectWriter()) {
            Jdbc.run(writer, "UPDATE " + Catalog.FORMAT + " SET version = 2");
        }
        try (Store store = new Store(data, settings)) {
            assertThatThrownBy(store::tables).hasMessageContaining("of format 2, but this program reads format 1");
        }
    }

    @Test
    void duckDbReachesOnlyItsScratchFolderAndKeepsItsSettings() throws Exception {
        Path outside = Files.writeString(data.resolve("outside.csv"), "a\n1\n");
        try (Store store = new Store(data, null);
                Connection reader = store.connect()) {
            assertThatThrownBy(() -> Jdbc.texts(reader, "FROM read_csv('" + outside + "')"))
                    .hasMessageContaining("Permission");
            assertThatThrownBy(() -> Jdbc.run(reader, "SET memory_limit = '1TB'"))
                    .hasMessageContaining("locked");
            assertThat(
                            Jdbc.texts(
                                    reader,
                                    "SELECT current_setting('autoinstall_known_extensions') OR current_setting('autoload_known_extensions')"))
                    .containsExactly("false");
            assertThat(Jdbc.texts(reader, "SELECT current_schema() || current_setting('TimeZone')"))
                    .containsExactly("publicUTC");
            Path inside = store.scratch().resolve("one.parquet");
            Jdbc.run(reader, "COPY (SELECT 1) TO '" + inside + "'");
            assertThat(inside).exists();
        }
    }

    @Test
    void postgresReadersCannotWriteOrSeeTheCatalog() throws SQLException {
        try (Store store = new Store(data, TestStores.newDatabase());
                Connection reader = store.connect()) {
            assertThatThrownBy(() -> Jdbc.run(reader, "CREATE TABLE t (a INT)")).hasMessageContaining("read-only");
            assertThatThrownBy(() -> Jdbc.texts(reader, "SELECT * FROM " + Catalog.POSITIONS))
                    .hasMessageContaining("permission denied");
        }
    }

    @Test
    void queriesNeverRunAsASuperuser() {
        String url = TestStores.newDatabase().url().replace("writer", "admin");
        try (Store store = new Store(data, new StoreSettings(url, url))) {
            assertThatThrownBy(store::connect)
                    .hasMessageContaining("role admin")
                    .hasMessageContaining("reader_url");
        }
    }
}
