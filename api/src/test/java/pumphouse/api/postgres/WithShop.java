package pumphouse.api.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import pumphouse.store.Dialect;

/** Tests that share a {@link Shop}, once on each store. */
@ParameterizedClass
@EnumSource(Dialect.class)
abstract class WithShop {
    @TempDir
    static Path folder;

    static Shop shop;

    @Parameter
    Dialect dialect;

    @BeforeParameterizedClassInvocation
    static void open(Dialect store) {
        shop = new Shop(folder, store);
    }

    @AfterParameterizedClassInvocation(injectArguments = false)
    static void close() {
        if (shop != null) {
            shop.close();
        }
    }

    /** Each row as its values with blanks between them: those of the named columns, or else all. */
    static List<String> lines(ResultSet rows, String... columns) throws SQLException {
        List<String> lines = new ArrayList<>();
        try (rows) {
            while (rows.next()) {
                List<String> values = new ArrayList<>();
                for (int index = 0;
                        index < (columns.length == 0 ? rows.getMetaData().getColumnCount() : columns.length);
                        index++) {
                    values.add(columns.length == 0 ? rows.getString(index + 1) : rows.getString(columns[index]));
                }
                lines.add(String.join(" ", values));
            }
        }
        return lines;
    }

    static List<String> query(Connection connection, String sql) throws SQLException {
        return lines(connection.createStatement().executeQuery(sql));
    }

    static void assertFails(String state, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        SQLException.class,
                        failure -> assertThat(failure.getSQLState())
                                .as(failure.getMessage())
                                .isEqualTo(state));
    }
}
