package pumphouse.api.analytics;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import pumphouse.api.analytics.Catalog.Entry;
import pumphouse.api.analytics.Catalog.Status;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.Fields;
import pumphouse.connectors.StartPoint;
import pumphouse.definitions.ImportedApplication;
import pumphouse.formats.InputException;
import pumphouse.log.StreamLog;
import pumphouse.runtime.server.ApplicationControl;
import pumphouse.runtime.server.ApplicationException;
import pumphouse.runtime.server.Deployment;
import pumphouse.sql.text.SqlException;

/**
 * Creates, changes, starts, stops and deletes applications. Calls block, take turns, and have done all their work when they
 * return. A definition is saved last, so a change that is refused leaves nothing behind.
 */
final class Lifecycle {
    private static final System.Logger LOGGER = System.getLogger(Lifecycle.class.getName());
    private static final int LARGEST_TABLE_BYTES = 1 << 30;

    private final StreamLog log;
    private final ApplicationControl applications;
    private final Buckets buckets;
    private final DefinitionStore store;
    private final Catalog catalog;

    Lifecycle(StreamLog log, ApplicationControl applications, Buckets buckets) {
        this.log = log;
        this.applications = applications;
        this.buckets = buckets;
        store = new DefinitionStore(log);
        catalog = new Catalog(store, applications);
    }

    Catalog catalog() {
        return catalog;
    }

    synchronized Entry create(String name, Consumer<Definition> fill) {
        if (catalog.find(name).isPresent()) {
            throw AwsException.inUse("There already is an application called " + name);
        }
        Definition definition = Definition.empty(name, log.now());
        fill.accept(definition);
        Translation.checkDraft(definition);
        store.save(definition);
        return catalog.get(name);
    }

    /** Makes the next version, if the request quotes the current one. A running application goes on from where it is. */
    synchronized Entry change(Fields request, Consumer<Definition> edit) {
        String name = request.text("ApplicationName");
        Entry entry = own(name);
        Definition definition = entry.definition();
        checkIsCurrent(request, definition);
        definition.beginNextVersion(log.now());
        edit.accept(definition);
        if (entry.isRunning()) {
            catalog.during(name, Status.UPDATING, () -> deploy(deployment(definition, StartPoint.LATEST)));
        } else {
            Translation.checkDraft(definition);
        }
        store.save(definition);
        return catalog.get(name);
    }

    /** Tags are no part of a version. */
    synchronized void changeTags(String name, Consumer<Definition> edit) {
        Definition definition = own(name).definition();
        edit.accept(definition);
        store.save(definition);
    }

    /** @param positions by the id of an input */
    synchronized void start(String name, Map<String, Position> positions) {
        Entry entry = catalog.get(name);
        if (entry.isRunning()) {
            throw AwsException.inUse(
                    "The application " + name + " is " + entry.status() + ", and only a READY one can start");
        }
        Position position = positionOf(entry.definition(), positions);
        catalog.during(name, Status.STARTING, () -> {
            if (!entry.foreign()) {
                prepare(entry, position);
            }
            applications.start(name);
        });
    }

    synchronized void stop(String name) {
        if (!catalog.get(name).isRunning()) {
            throw AwsException.inUse("The application " + name + " is READY, and only a running one can stop");
        }
        catalog.during(name, Status.STOPPING, () -> applications.stop(name));
    }

    synchronized void delete(String name, Instant created) {
        Entry entry = catalog.get(name);
        if (created.getEpochSecond() != entry.definition().created().getEpochSecond()) {
            throw AwsException.invalidArgument("The CreateTimestamp of %s is %s, not %s"
                    .formatted(name, entry.definition().created(), created));
        }
        catalog.during(name, Status.DELETING, () -> {
            if (entry.deployed()) {
                applications.drop(name);
            }
            store.remove(name);
        });
    }

    /** From the last stopped point it keeps its state. From anywhere else it begins with none. */
    private void prepare(Entry entry, Position position) {
        Definition definition = entry.definition();
        Deployment deployment;
        try {
            deployment =
                    deployment(definition, position == Position.TRIM_HORIZON ? StartPoint.EARLIEST : StartPoint.LATEST);
            applications.check(deployment);
        } catch (SqlException wrong) {
            throw cannotStart(Translation.refusal(wrong));
        } catch (AwsException | InputException | ApplicationException wrong) {
            throw cannotStart(wrong);
        }
        if (entry.deployed() && position != Position.LAST_STOPPED_POINT) {
            applications.drop(definition.name());
        }
        deploy(deployment);
        for (ObjectNode input : definition.all(Part.INPUT)) {
            input.putObject(Position.CONFIGURATION).put(Position.MEMBER, position.name());
        }
        store.save(definition);
    }

    /** @param start for inputs that it has not read before. Sources that its code declares follow their own options */
    private Deployment deployment(Definition definition, StartPoint start) {
        ImportedApplication sql = Translation.whole(definition);
        for (String stream : Resources.streamsOf(definition)) {
            if (log.stream(stream).isEmpty()) {
                throw AwsException.invalidArgument("There is no stream called " + stream + ". Create it first.");
            }
        }
        Map<String, Deployment.File> tables = new HashMap<>();
        definition
                .all(Part.REFERENCE)
                .forEach(table -> tables.put(table.path("TableName").asText(), load(table)));
        sql.warnings().forEach(warning -> warn(definition.name(), Translation.withoutPlace(warning)));
        return new Deployment(
                definition.name(),
                sql.texts(),
                tables,
                null,
                definition.all(Part.INPUT).isEmpty() ? null : start);
    }

    private Deployment.File load(JsonNode table) {
        JsonNode object = table.path(Resources.S3_SOURCE);
        String key = object.path("FileKey").asText();
        Path file = buckets.fileOf(object);
        if (file.toFile().length() > LARGEST_TABLE_BYTES) {
            throw AwsException.invalidArgument("The reference data " + key + " is over 1 GB");
        }
        return new Deployment.File(key, Buckets.read(file, LARGEST_TABLE_BYTES));
    }

    private void deploy(Deployment deployment) {
        applications.deploy(deployment).warnings().forEach(warning -> warn(deployment.name(), warning));
    }

    /** The API's answers have no place for a warning. */
    private static void warn(String application, String warning) {
        LOGGER.log(System.Logger.Level.WARNING, application + ": " + warning);
    }

    private Entry own(String name) {
        Entry entry = catalog.get(name);
        if (entry.foreign()) {
            throw new AwsException(
                    "UnsupportedOperationException",
                    "The application " + name + " was deployed from files. Change it with pumphouse deploy.");
        }
        return entry;
    }

    private static Position positionOf(Definition definition, Map<String, Position> positions) {
        positions.forEach((id, position) -> {
            if (definition.find(Part.INPUT, id).has(Resources.FIREHOSE_INPUT) && position == Position.TRIM_HORIZON) {
                throw AwsException.invalidArgument("A Firehose input cannot start at TRIM_HORIZON");
            }
        });
        if (Set.copyOf(positions.values()).size() > 1) {
            throw AwsException.invalidArgument("All the inputs of an application start at the same position");
        }
        return positions.values().stream().findFirst().orElse(Position.LAST_STOPPED_POINT);
    }

    private static void checkIsCurrent(Fields request, Definition definition) {
        String member = "CurrentApplicationVersionId";
        Optional<String> token = request.optionalText("ConditionalToken");
        if (!request.has(member) && token.isEmpty()) {
            throw AwsException.invalidArgument("Give the " + member + " or the ConditionalToken");
        }
        if ((request.has(member) && request.longInteger(member) != definition.version())
                || !token.orElse(definition.token()).equals(definition.token())) {
            throw new AwsException(
                    "ConcurrentModificationException",
                    "The application %s is at version %s, which is not the one that the request quotes"
                            .formatted(definition.name(), definition.version()));
        }
    }

    private static AwsException cannotStart(RuntimeException cause) {
        return new AwsException("InvalidApplicationConfigurationException", String.valueOf(cause.getMessage()));
    }
}
