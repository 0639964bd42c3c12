package pumphouse.api.analytics;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import pumphouse.api.aws.AwsException;

/**
 * An application as the API knows it: JSON in the form of the first version's CreateApplication request, whose parts also
 * hold their ids. Each request reads a copy of its own, changes that, and saves it if all is well.
 */
record Definition(ObjectNode json) {
    static final String RUNTIME = "SQL-1_0";
    static final String CODE = "ApplicationCode";
    static final String ROLE = "ServiceExecutionRole";
    static final String DESCRIPTION = "ApplicationDescription";

    private static final String NAME = "ApplicationName";
    private static final String VERSION = "ApplicationVersionId";
    private static final String CREATED = "CreateTimestamp";
    private static final String UPDATED = "LastUpdateTimestamp";
    private static final int MOST_TAGS = 50;

    /** Times are kept in whole seconds, which every client can quote back exactly. */
    static Definition empty(String name, long nowMillis) {
        return new Definition(JsonNodeFactory.instance
                .objectNode()
                .put(NAME, name)
                .put(VERSION, 1)
                .put(CREATED, nowMillis / 1000)
                .put(UPDATED, nowMillis / 1000));
    }

    String name() {
        return json.path(NAME).asText();
    }

    long version() {
        return json.path(VERSION).asLong();
    }

    /** Differs for each version of each application that has had this name. */
    String token() {
        return created().getEpochSecond() + "-" + version();
    }

    Instant created() {
        return Instant.ofEpochSecond(json.path(CREATED).asLong());
    }

    Instant updated() {
        return Instant.ofEpochSecond(json.path(UPDATED).asLong());
    }

    Optional<String> text(String member) {
        return Optional.ofNullable(json.path(member).textValue());
    }

    /** Takes {@code value} as that member, unless it is missing. */
    void take(String member, JsonNode value) {
        if (!value.isMissingNode()) {
            json.set(member, value);
        }
    }

    void beginNextVersion(long nowMillis) {
        json.put(VERSION, version() + 1).put(UPDATED, nowMillis / 1000);
    }

    List<ObjectNode> all(Part part) {
        return json.path(part.listMember())
                .valueStream()
                .map(ObjectNode.class::cast)
                .toList();
    }

    ObjectNode find(Part part, String id) {
        return all(part).stream()
                .filter(each -> each.path(part.idMember()).asText().equals(id))
                .findFirst()
                .orElseThrow(() -> AwsException.notFound(
                        "The application %s has no %s with the id %s".formatted(name(), part.noun(), id)));
    }

    /** Each gets an id of this version and a number, such as 1.2. */
    void add(Part part, Iterable<JsonNode> added) {
        int number = 0;
        for (JsonNode each : added) {
            json.withArrayProperty(part.listMember())
                    .addObject()
                    .put(part.idMember(), version() + "." + ++number)
                    .setAll((ObjectNode) each);
        }
    }

    void remove(Part part, String id) {
        json.withArrayProperty(part.listMember()).remove(all(part).indexOf(find(part, id)));
    }

    /** By key. */
    ObjectNode tags() {
        return json.withObjectProperty("Tags");
    }

    void tag(Iterable<JsonNode> added) {
        added.forEach(
                tag -> tags().put(tag.path("Key").asText(), tag.path("Value").asText()));
        if (tags().size() > MOST_TAGS) {
            throw new AwsException("TooManyTagsException", "An application can have at most " + MOST_TAGS + " tags");
        }
    }
}
