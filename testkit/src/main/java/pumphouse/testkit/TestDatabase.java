package pumphouse.testkit;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.StringJoiner;

/** A SQL server. It offers TLS with the {@link TestCertificate}. A test is skipped where it is not installed. */
public interface TestDatabase {
    /** May do anything in each new database, given {@link #PASSWORD}. */
    String USER = "guarded";

    String PASSWORD = "open-sesame-4711";

    /** Creates an empty database, and gives its JDBC URL, with no properties. */
    String newDatabase();

    /** Starts it on the same port with the same data, unless it is running. */
    void start();

    /** Ends it as a crash would. */
    void stop();

    /** Runs a statement as {@link #USER}. Gives each row as its values between bars, with NULL as {@code null}. */
    static List<String> run(String url, String sql) {
        return run(url, USER, PASSWORD, sql);
    }

    static List<String> run(String url, String user, String password, String sql) {
        Properties properties = new Properties();
        properties.putAll(Map.of("user", user, "password", password, "sslMode", "disable", "sslmode", "disable"));
        try (Connection connection = DriverManager.getConnection(url, properties);
                Statement statement = connection.createStatement()) {
            List<String> rows = new ArrayList<>();
            if (statement.execute(sql)) {
                ResultSet result = statement.getResultSet();
                while (result.next()) {
                    StringJoiner row = new StringJoiner("|");
                    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                        row.add(result.getString(column));
                    }
                    rows.add(row.toString());
                }
            }
            return rows;
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
