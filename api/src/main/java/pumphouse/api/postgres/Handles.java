package pumphouse.api.postgres;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The prepared statements and the portals of one session, by name. The unnamed ones have the name "". */
final class Handles {
    private static final int MOST_STATEMENTS = 1000;
    private static final int MOST_PORTALS = 16;
    private static final long MOST_WEIGHT = 16 << 20;

    private final Map<String, Prepared> statements = new HashMap<>();
    private final Map<String, Portal> portals = new HashMap<>();
    private long weight;

    void add(String name, Prepared prepared) {
        if (name.isEmpty()) {
            closeStatement(name);
        } else if (statements.containsKey(name)) {
            throw new PgException(PgException.DUPLICATE_STATEMENT, "There is a prepared statement called " + name);
        } else if (statements.size() >= MOST_STATEMENTS || weight + name.length() + prepared.weight() > MOST_WEIGHT) {
            throw new PgException(
                    PgException.LIMIT,
                    "A connection may keep %s prepared statements, of %s MiB in all. Close some"
                            .formatted(MOST_STATEMENTS, MOST_WEIGHT >> 20));
        }
        statements.put(name, prepared);
        weight += name.length() + prepared.weight();
    }

    void add(String name, Portal portal) {
        if (name.isEmpty()) {
            closePortal(name);
        } else if (portals.containsKey(name)) {
            throw new PgException(PgException.DUPLICATE_PORTAL, "There is a cursor called " + name);
        } else if (portals.size() >= MOST_PORTALS) {
            throw new PgException(PgException.LIMIT, "A connection may keep " + MOST_PORTALS + " cursors. Close some");
        }
        portals.put(name, portal);
    }

    Prepared statement(String name) {
        Prepared prepared = statements.get(name);
        if (prepared == null) {
            throw new PgException(PgException.UNKNOWN_STATEMENT, "There is no prepared statement \"" + name + '"');
        }
        return prepared;
    }

    Portal portal(String name) {
        Portal portal = portals.get(name);
        if (portal == null) {
            throw new PgException(PgException.UNKNOWN_PORTAL, "There is no cursor \"" + name + '"');
        }
        return portal;
    }

    void closeStatement(String name) {
        Prepared closed = statements.remove(name);
        if (closed != null) {
            weight -= name.length() + closed.weight();
        }
    }

    void closePortal(String name) {
        Portal closed = portals.remove(name);
        if (closed != null) {
            closed.execution().close();
        }
    }

    void closeStatements() {
        statements.clear();
        weight = 0;
    }

    void closePortals() {
        List.copyOf(portals.keySet()).forEach(this::closePortal);
    }
}
