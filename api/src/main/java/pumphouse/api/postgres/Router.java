package pumphouse.api.postgres;

import org.jspecify.annotations.Nullable;
import pumphouse.api.aws.Role;
import pumphouse.runtime.warehouse.Warehouse;
import pumphouse.runtime.warehouse.WarehouseException;
import pumphouse.store.query.Queries;
import pumphouse.store.query.QuerySession;

/** Sends a session's statements to the catalog, the warehouse or the store, and stops them there. */
final class Router implements AutoCloseable {
    /** What all sessions share. */
    record Backends(Catalog catalog, Queries queries, Warehouse warehouse) {}

    private final Backends backends;
    private final Role role;
    private final Variables variables;
    private final QuerySession store;
    private final QuerySession catalog;
    private @Nullable Thread waitingForWarehouse;

    Router(Backends backends, Role role, Variables variables) {
        this.backends = backends;
        this.role = role;
        this.variables = variables;
        store = backends.queries().session();
        catalog = backends.catalog().session();
    }

    Command route(Statement statement) {
        return Warehouse.handles(statement.text()) ? Command.of(() -> define(statement)) : query(statement);
    }

    Command query(Statement statement) {
        return Catalog.answers(statement)
                ? new Query(statement, () -> backends.catalog().prepare(statement, variables.all()), catalog)
                : new Query(statement, statement::text, store);
    }

    /** From any thread. */
    synchronized void cancel() {
        store.cancel();
        catalog.cancel();
        if (waitingForWarehouse != null) {
            waitingForWarehouse.interrupt();
        }
    }

    @Override
    public void close() {
        store.close();
        catalog.close();
    }

    private String define(Statement statement) {
        if (role != Role.ADMIN) {
            throw new PgException(PgException.FORBIDDEN, "This statement needs a key with the role admin");
        }
        setWaiting(Thread.currentThread());
        try {
            return backends.warehouse().execute(statement.text(), variables.all());
        } catch (WarehouseException refusal) {
            int position = refusal.position() == 0 ? 0 : statement.offset() + refusal.position();
            throw new PgException(refusal.sqlState(), String.valueOf(refusal.getMessage()), refusal.hint(), position);
        } finally {
            setWaiting(null);
            var unused = Thread.interrupted();
        }
    }

    private synchronized void setWaiting(@Nullable Thread thread) {
        waitingForWarehouse = thread;
    }
}
