package pumphouse.runtime.warehouse;

import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import pumphouse.log.Log;
import pumphouse.runtime.server.Applications;

/** Carries out Redshift's statements for streaming ingestion. A server has one, which any thread may call. */
public final class Warehouse {
    /** The settings of a session that statements heed. Each is off unless it is set to a word for true. */
    public static final Set<String> SETTINGS =
            Set.of("enable_case_sensitive_identifier", "enable_case_sensitive_super_attribute");

    private static final Pattern OWN = Pattern.compile(
            "(?is)\\s*(create|drop|alter|refresh)\\s+(external\\s+schema|schema|materialized\\s+view)\\b.*");

    public Warehouse(Log log, Applications applications) {}

    /** Whether {@code statement} is for {@link #execute} rather than for the store. It never throws. */
    public static boolean handles(String statement) {
        return OWN.matcher(statement).matches();
    }

    /**
     * Carries out one statement, and blocks until it is done. Interrupting the thread ends the wait of a REFRESH.
     *
     * @param settings the session's, by their names in lower case
     * @return the command tag, such as {@code CREATE MATERIALIZED VIEW}
     * @throws WarehouseException if the statement is refused
     */
    public String execute(String statement, Map<String, String> settings) {
        throw new WarehouseException("0A000", "Streaming ingestion is not available", null, 0);
    }
}
