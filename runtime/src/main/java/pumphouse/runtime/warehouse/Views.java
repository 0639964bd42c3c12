package pumphouse.runtime.warehouse;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import pumphouse.log.StreamLog;
import pumphouse.runtime.server.ApplicationControl;
import pumphouse.runtime.server.Deployment;
import pumphouse.sql.Environment;
import pumphouse.sql.SqlCompiler;
import pumphouse.sql.plan.Table;
import pumphouse.sql.redshift.Command;
import pumphouse.sql.redshift.Translation;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;
import pumphouse.sql.text.SqlText;

/**
 * Creates, alters and drops views, for one thread at a time.
 *
 * <p>A view exists while its application does. Its entry in the catalog is written before the application is deployed
 * and removed after it is dropped, so whatever fails in between leaves only an entry for {@link #forgetDropped}.
 */
record Views(StreamLog log, ApplicationControl applications, Catalog catalog, Refresher refresher) {
    void forgetDropped() {
        catalog.views().stream()
                .filter(view -> applications.status(view.application()).isEmpty())
                .forEach(catalog::remove);
    }

    void create(Command.CreateView command) {
        Located name = command.name();
        if (catalog.find(name.value()).isPresent()) {
            throw new WarehouseException(
                    Condition.DUPLICATE_TABLE,
                    "The view " + name.value() + " already exists",
                    "Drop it first.",
                    name.span());
        }
        ViewInputs inputs = new ViewInputs(log, catalog);
        Translation translation = new Translation(name, command.query(), inputs);
        List<SqlText> texts = List.of(translation.application());
        try {
            Table table = SqlCompiler.compile(texts, Environment.NONE).tables().get(0);
            StoredView view = new StoredView(
                    Catalog.FORMAT_VERSION,
                    name.value(),
                    freeApplicationName(name.value()),
                    command.query().sql(),
                    command.query().folding(),
                    inputs.schema(),
                    translation.stream(),
                    inputs.bases(),
                    inputs.firstPosition(translation.stream()),
                    !(table.shape() instanceof Table.Append),
                    translation.readsRefreshTime(),
                    command.autoRefresh());
            deploy(view, refresher.deployment(view, texts));
        } catch (SqlException refused) {
            Diagnostic fault = refused.diagnostic();
            Span place = translation.origin(fault.span());
            throw fault.code() == ErrorCode.DUPLICATE_NAME && place.equals(name.span())
                    ? new WarehouseException(Condition.DUPLICATE_TABLE, fault.message(), fault.hint(), place)
                    : WarehouseException.of(fault, place);
        }
    }

    StoredView alter(Command.AlterView command) {
        StoredView view = catalog.view(command.name()).withAutoRefresh(command.autoRefresh());
        if (!view.autoRefresh()) {
            refuseIfAny(
                    builtOn(List.of(view)), "The view " + view.name() + " must keep AUTO REFRESH", "Drop them first.");
        }
        catalog.save(view);
        if (view.autoRefresh()) {
            refresher.start(view);
        }
        refresher.stopUnlessNeeded(view);
        return view;
    }

    void drop(Command.DropViews command) {
        List<StoredView> named = command.names().stream()
                .filter(name ->
                        !command.ifExists() || catalog.find(name.value()).isPresent())
                .map(catalog::view)
                .distinct()
                .toList();
        dropDependents(builtOn(named), command.cascade());
        dropAll(named);
    }

    /** Drops the views that would be left with nothing to read, or without {@code cascade} refuses if there are any. */
    void dropDependents(List<StoredView> dependents, boolean cascade) {
        if (!cascade) {
            refuseIfAny(dependents, "Nothing was dropped", "Add CASCADE to drop them too.");
        }
        dropAll(dependents);
    }

    /** A view has more bases than each of its bases, so it goes before them. */
    private void dropAll(List<StoredView> views) {
        views.stream()
                .sorted(Comparator.comparingInt(view -> -view.bases().size()))
                .forEach(view -> {
                    applications.drop(view.application(), true);
                    catalog.remove(view);
                });
    }

    private List<StoredView> builtOn(List<StoredView> bases) {
        return catalog.views().stream()
                .filter(view -> !bases.contains(view)
                        && bases.stream().anyMatch(base -> view.bases().contains(base.name())))
                .toList();
    }

    private static void refuseIfAny(List<StoredView> dependents, String refusal, String hint) {
        if (!dependents.isEmpty()) {
            throw new WarehouseException(
                    Condition.DEPENDENT_OBJECTS_STILL_EXIST,
                    refusal + ", because these views depend on it: "
                            + dependents.stream().map(StoredView::name).collect(Collectors.joining(", ")),
                    hint,
                    null);
        }
    }

    private void deploy(StoredView view, Deployment deployment) {
        catalog.save(view);
        if (view.autoRefresh()) {
            applications.deploy(deployment);
        } else {
            applications.deployStopped(deployment);
        }
    }

    private String freeApplicationName(String view) {
        String stem = "redshift." + view.replaceAll("[^\\w-]", "_");
        String name = stem;
        for (int number = 2; applications.status(name).isPresent(); number++) {
            name = stem + "." + number;
        }
        return name;
    }
}
