package pumphouse.api.analytics;

import com.fasterxml.jackson.databind.JsonNode;

/** Where in its input an application starts. */
enum Position {
    NOW,
    TRIM_HORIZON,
    LAST_STOPPED_POINT;

    static final String CONFIGURATION = "InputStartingPositionConfiguration";
    static final String MEMBER = "InputStartingPosition";

    /** That of a structure which may have an {@code InputStartingPositionConfiguration}. */
    static Position in(JsonNode parent) {
        return valueOf(parent.path(CONFIGURATION).path(MEMBER).asText(LAST_STOPPED_POINT.name()));
    }
}
