package pumphouse.runtime.warehouse;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import pumphouse.log.LogException;
import pumphouse.log.StreamLog;
import pumphouse.runtime.server.ApplicationControl;
import pumphouse.runtime.server.ApplicationException;
import pumphouse.sql.redshift.Command;
import pumphouse.sql.redshift.CommandParser;
import pumphouse.sql.redshift.Folding;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;
import pumphouse.sql.text.SqlText;
import pumphouse.store.StoreException;

/**
 * Carries out Redshift's statements for streaming ingestion. A server has one, which any thread may call. Statements
 * take turns, but a REFRESH holds up no other while it waits.
 */
public final class Warehouse {
    private static final String CASE_OF_NAMES = "enable_case_sensitive_identifier";
    private static final String CASE_OF_ATTRIBUTES = "enable_case_sensitive_super_attribute";
    private static final Set<String> WORDS_FOR_TRUE = Set.of("on", "true", "t", "yes", "y", "1");

    /** The settings of a session that statements heed. Each is off unless it is set to a word for true. */
    public static final Set<String> SETTINGS = Set.of(CASE_OF_NAMES, CASE_OF_ATTRIBUTES);

    /** The name of the text that is being carried out. No view can have it. */
    static final String STATEMENT = "";

    private final Catalog catalog;
    private final Refresher refresher;
    private final Views views;

    /** Stops any refresh that the server's last end cut short. */
    public Warehouse(StreamLog log, ApplicationControl applications) {
        catalog = new Catalog(log);
        refresher = new Refresher(log, applications);
        views = new Views(log, applications, catalog, refresher);
        views.forgetDropped();
        catalog.views().forEach(refresher::stopUnlessNeeded);
    }

    /** Whether {@code statement} is for {@link #execute} rather than for the store. It never throws. */
    public static boolean handles(String statement) {
        return CommandParser.recognizes(statement);
    }

    /**
     * Carries out one statement, and blocks until it is done. Interrupting the thread ends the wait of a REFRESH.
     *
     * @param settings the session's, by their names in lower case
     * @return the command tag, such as {@code CREATE MATERIALIZED VIEW}
     * @throws WarehouseException if the statement is refused
     */
    public String execute(String statement, Map<String, String> settings) {
        Folding folding = new Folding(isOn(settings, CASE_OF_NAMES), isOn(settings, CASE_OF_ATTRIBUTES));
        try {
            Command command = CommandParser.parse(new SqlText(STATEMENT, statement), folding);
            if (command instanceof Command.Refresh refresh) {
                refresh(refresh.name());
            } else if (command instanceof Command.AlterView alter) {
                alter(alter);
            } else {
                inTurn(() -> define(command));
            }
            return command.tag();
        } catch (SqlException refused) {
            throw WarehouseException.of(
                    refused.diagnostic(), refused.diagnostic().span());
        } catch (ApplicationException refused) {
            throw unplaced(Condition.OBJECT_NOT_IN_PREREQUISITE_STATE, refused);
        } catch (LogException | StoreException failure) {
            throw unplaced(Condition.IO_ERROR, failure);
        }
    }

    private void define(Command command) {
        if (command instanceof Command.CreateSchema create) {
            createSchema(create);
        } else if (command instanceof Command.DropSchemas drop) {
            dropSchemas(drop);
        } else if (command instanceof Command.CreateView create) {
            views.create(create);
        } else {
            views.drop((Command.DropViews) command);
        }
    }

    private void createSchema(Command.CreateSchema command) {
        Located name = command.name();
        if (name.value().equals(Command.VIEW_SCHEMA)
                || (!command.ifNotExists() && catalog.schemas().contains(name.value()))) {
            throw new WarehouseException(
                    Condition.DUPLICATE_SCHEMA, "The schema " + name.value() + " already exists", null, name.span());
        }
        catalog.addSchema(name.value());
    }

    private void dropSchemas(Command.DropSchemas command) {
        if (!command.ifExists()) {
            command.names().forEach(catalog::requireSchema);
        }
        List<String> names = command.names().stream().map(Located::value).toList();
        views.dropDependents(
                catalog.views().stream()
                        .filter(view -> names.contains(view.schema()))
                        .toList(),
                command.cascade());
        names.forEach(catalog::removeSchema);
    }

    private void alter(Command.AlterView command) {
        StoredView view = inTurn(() -> views.alter(command));
        if (!view.autoRefresh()) {
            refresher.awaitStore(view);
        }
    }

    private void refresh(Located name) {
        Refresher.Refresh refresh = inTurn(() -> refresher.begin(catalog.view(name)));
        try {
            refresher.await(refresh);
        } finally {
            inTurn(() -> {
                refresher.end(refresh);
                // The view may have been altered or dropped meanwhile.
                catalog.find(name.value()).ifPresent(refresher::stopUnlessNeeded);
            });
        }
        refresher.awaitStore(refresh.view());
    }

    private void inTurn(Runnable change) {
        inTurn(() -> {
            change.run();
            return true;
        });
    }

    /** Makes a change on a thread of its own, so that interrupting the caller never cuts it in two. */
    private <T> T inTurn(Supplier<T> change) {
        Supplier<T> locked = () -> {
            synchronized (this) {
                views.forgetDropped();
                return change.get();
            }
        };
        try {
            return CompletableFuture.supplyAsync(locked, work -> new Thread(work, "warehouse").start())
                    .join();
        } catch (CompletionException wrapper) {
            throw wrapper.getCause() instanceof RuntimeException cause ? cause : wrapper;
        }
    }

    private static boolean isOn(Map<String, String> settings, String name) {
        return WORDS_FOR_TRUE.contains(settings.getOrDefault(name, "").toLowerCase(Locale.ROOT));
    }

    private static WarehouseException unplaced(Condition condition, RuntimeException cause) {
        return new WarehouseException(condition, String.valueOf(cause.getMessage()), null, null);
    }
}
