package pumphouse.api.analytics;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import pumphouse.api.aws.Action;
import pumphouse.api.aws.AwsException;
import pumphouse.api.aws.AwsRequest;
import pumphouse.api.aws.AwsService;
import pumphouse.api.aws.Fields;
import pumphouse.api.aws.Members;
import pumphouse.api.aws.Role;
import pumphouse.api.aws.Shape;
import pumphouse.api.aws.Structure;
import pumphouse.formats.InputException;
import pumphouse.log.StreamLog;
import pumphouse.runtime.server.Allowances;
import pumphouse.runtime.server.ApplicationControl;
import pumphouse.runtime.server.ApplicationException;
import pumphouse.sql.text.SqlException;

/** The actions of one version of the Kinesis Analytics API. */
public final class AnalyticsService implements AwsService {
    private static final String NAME = "ApplicationName";
    private static final String PROCESSING = "InputProcessingConfiguration";
    private static final int LONGEST_PAGE = 50;

    private final Version version;
    private final Lifecycle lifecycle;
    private final SchemaDiscovery discovery;

    private AnalyticsService(Version version, Lifecycle lifecycle, SchemaDiscovery discovery) {
        this.version = version;
        this.lifecycle = lifecycle;
        this.discovery = discovery;
    }

    /** They share their applications. {@code allowances} has the folders that stand in for S3. */
    public static List<AwsService> bothVersions(StreamLog log, ApplicationControl applications, Allowances allowances) {
        Buckets buckets = new Buckets(allowances);
        Lifecycle lifecycle = new Lifecycle(log, applications, buckets);
        SchemaDiscovery discovery = new SchemaDiscovery(log, buckets, allowances.standIns());
        return Stream.of(Version.values())
                .<AwsService>map(version -> new AnalyticsService(version, lifecycle, discovery))
                .toList();
    }

    @Override
    public String targetPrefix() {
        return version.targetPrefix();
    }

    @Override
    public Map<String, Action> actions() {
        Requests shapes = new Requests(version);
        Map<String, Action> actions = new HashMap<>();
        actions.put("CreateApplication", admin(shapes.create(), this::create));
        actions.put("DescribeApplication", action(Role.READ, Requests.NAMED, this::describe));
        actions.put("ListApplications", action(Role.READ, shapes.list(), this::list));
        actions.put("UpdateApplication", admin(shapes.update(), this::update));
        actions.put("StartApplication", command(shapes.start(), this::start));
        actions.put("StopApplication", command(Requests.NAMED, fields -> lifecycle.stop(fields.text(NAME))));
        actions.put("DeleteApplication", command(Requests.DELETE, this::delete));
        for (Part part : Part.values()) {
            actions.put("AddApplication" + part.noun(), admin(shapes.add(part), request -> add(part, request)));
        }
        for (Part part : List.of(Part.OUTPUT, Part.REFERENCE, Part.LOGGING)) {
            actions.put(
                    "DeleteApplication" + part.noun(), admin(shapes.remove(part), request -> remove(part, request)));
        }
        actions.put("AddApplication" + PROCESSING, admin(shapes.addProcessing(), this::addProcessing));
        actions.put("DeleteApplication" + PROCESSING, admin(shapes.remove(Part.INPUT), this::removeProcessing));
        actions.put("TagResource", command(Requests.TAG, this::tag));
        actions.put("UntagResource", command(Requests.UNTAG, this::untag));
        actions.put("ListTagsForResource", action(Role.READ, Requests.LIST_TAGS, this::listTags));
        actions.put(
                "DiscoverInputSchema",
                admin(
                        shapes.discover(),
                        request -> discovery.of(request.fields().toJson())));
        if (version == Version.SECOND) {
            Flink.ACTIONS.forEach(name -> actions.put(name, Action.immediate(Role.READ, Shape.structure(), request -> {
                throw Flink.refusal(name);
            })));
        }
        return actions;
    }

    private Members create(AwsRequest request) {
        Fields fields = request.fields();
        Descriptions created = new Descriptions(
                version,
                request,
                lifecycle.create(fields.text(NAME), definition -> Edits.create(definition, version, fields.toJson())));
        return version == Version.FIRST
                ? Members.of("ApplicationSummary", created.summary())
                : Members.of("ApplicationDetail", created.detail());
    }

    private Members describe(AwsRequest request) {
        Catalog.Entry entry = lifecycle.catalog().get(request.fields().text(NAME));
        return Members.of("ApplicationDetail", new Descriptions(version, request, entry).detail());
    }

    private Members list(AwsRequest request) {
        Fields fields = request.fields();
        int limit = fields.integer("Limit", LONGEST_PAGE);
        String after = fields.optionalText(version == Version.FIRST ? "ExclusiveStartApplicationName" : "NextToken")
                .orElse("");
        List<Catalog.Entry> found = lifecycle.catalog().list(after, limit + 1);
        boolean more = found.size() > limit;
        Members page = Members.of(
                "ApplicationSummaries",
                found.stream()
                        .limit(limit)
                        .map(entry -> new Descriptions(version, request, entry).summary())
                        .toList());
        return version == Version.FIRST
                ? page.with("HasMoreApplications", more)
                : page.with(
                        "NextToken", more ? found.get(limit - 1).definition().name() : null);
    }

    private Members update(AwsRequest request) {
        Descriptions updated = change(
                request,
                definition -> Edits.update(definition, version, request.fields().toJson()));
        return Members.of("ApplicationDetail", version == Version.FIRST ? null : updated.detail());
    }

    private void start(Fields fields) {
        JsonNode request = fields.toJson();
        Flink.refuseAny(request.path("RunConfiguration"), Flink.RUN_CONFIGURATIONS);
        boolean first = version == Version.FIRST;
        Map<String, Position> positions = new LinkedHashMap<>();
        for (JsonNode input : request.at(first ? "/InputConfigurations" : "/RunConfiguration/SqlRunConfigurations")) {
            positions.put(input.path(first ? "Id" : "InputId").asText(), Position.in(input));
        }
        lifecycle.start(fields.text(NAME), positions);
    }

    private void delete(Fields fields) {
        lifecycle.delete(fields.text(NAME), fields.timestamp("CreateTimestamp"));
    }

    private Members add(Part part, AwsRequest request) {
        JsonNode added = request.fields().structure(part.noun()).toJson();
        Descriptions changed = change(request, definition -> definition.add(part, List.of(added)));
        return changed.changed(answer -> changed.withAll(answer, part));
    }

    private Members remove(Part part, AwsRequest request) {
        Descriptions changed = change(
                request, definition -> definition.remove(part, request.fields().text(part.idMember())));
        return changed.changed(answer -> part == Part.LOGGING ? changed.withAll(answer, part) : answer);
    }

    private Members addProcessing(AwsRequest request) {
        JsonNode processing = request.fields().structure(PROCESSING).toJson();
        Descriptions changed =
                change(request, definition -> input(definition, request).set(PROCESSING, processing));
        ObjectNode input = changed.of(Part.INPUT, input(changed.entry().definition(), request));
        String description = PROCESSING + "Description";
        return changed.changed(
                answer -> answer.with("InputId", input.get("InputId")).with(description, input.get(description)));
    }

    private Members removeProcessing(AwsRequest request) {
        Descriptions changed = change(request, definition -> {
            if (input(definition, request).remove(PROCESSING) == null) {
                throw AwsException.notFound("The input has no " + PROCESSING);
            }
        });
        return changed.changed(answer -> answer);
    }

    private void tag(Fields fields) {
        lifecycle.changeTags(
                tagged(fields), definition -> definition.tag(fields.toJson().path("Tags")));
    }

    private void untag(Fields fields) {
        lifecycle.changeTags(tagged(fields), definition -> definition.tags().remove(fields.texts("TagKeys")));
    }

    private Members listTags(AwsRequest request) {
        ObjectNode tags =
                lifecycle.catalog().get(tagged(request.fields())).definition().tags();
        return Members.of(
                "Tags",
                tags.propertyStream()
                        .map(tag -> Members.of("Key", tag.getKey()).with("Value", tag.getValue()))
                        .toList());
    }

    private Descriptions change(AwsRequest request, Consumer<Definition> edit) {
        return new Descriptions(version, request, lifecycle.change(request.fields(), edit));
    }

    private static ObjectNode input(Definition definition, AwsRequest request) {
        return definition.find(Part.INPUT, request.fields().text("InputId"));
    }

    private static String tagged(Fields fields) {
        return Resources.application(fields.text("ResourceARN"));
    }

    private static Action command(Structure shape, Consumer<Fields> handler) {
        return admin(shape, request -> {
            handler.accept(request.fields());
            return new Members();
        });
    }

    private static Action admin(Structure shape, Function<AwsRequest, Members> handler) {
        return action(Role.ADMIN, shape, handler);
    }

    private static Action action(Role role, Structure shape, Function<AwsRequest, Members> handler) {
        return Action.blocking(role, shape, request -> {
            try {
                return handler.apply(request);
            } catch (SqlException wrong) {
                throw Translation.refusal(wrong);
            } catch (InputException unreadable) {
                throw AwsException.invalidArgument(String.valueOf(unreadable.getMessage()));
            } catch (ApplicationException refused) {
                String message = String.valueOf(refused.getMessage());
                throw switch (refused.reason()) {
                    case NOT_FOUND -> AwsException.notFound(message);
                    case UNAVAILABLE -> new AwsException("ServiceUnavailableException", message, 503);
                    case INVALID, UNSUPPORTED -> AwsException.invalidArgument(message);
                    case IN_USE -> AwsException.inUse(message);
                };
            }
        });
    }
}
