package pumphouse.store;

import pumphouse.testkit.TestPostgres;

/** Empty stores for tests. One that asks for PostgreSQL is skipped without it. */
public final class TestStores {
    private TestStores() {}

    public static StoreSettings newDatabase() {
        TestPostgres postgres = TestPostgres.shared();
        String url = postgres.newDatabase();
        return new StoreSettings(url + "?user=writer", url + "?user=reader");
    }

    /** What a {@link Store} of that dialect is made with: a new database, or null for DuckDB. */
    public static StoreSettings settingsFor(Dialect dialect) {
        return dialect == Dialect.DUCKDB ? null : newDatabase();
    }
}
