package pumphouse.sql.plan;

import java.util.List;
import pumphouse.rows.Schema;

/**
 * An in-application stream. An alert is a stream with one pump of the alert's name.
 *
 * @param pumps its writers in the order of their declaration, which orders the rows that one record gives them; may be empty
 */
public record StreamDefinition(String name, Schema schema, List<Pump> pumps) {
    public StreamDefinition {
        pumps = List.copyOf(pumps);
    }

    public boolean isAlert() {
        return pumps.size() == 1 && pumps.get(0).query().nodes().anyMatch(PlanNode.Alert.class::isInstance);
    }

    /** A continuous query whose columns have exactly the types of its stream, NOT NULL checks included. */
    public record Pump(String name, PlanNode query) {}
}
