package pumphouse.definitions;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pumphouse.definitions.template.Value;

/** Takes the name of a stream or a Lambda from its ARN. No result of the SQL depends on it, so it may be unknown. */
final class ResourceNames {
    private static final Pattern NAME =
            Pattern.compile(":(?:stream/|deliverystream/|function:)([\\w.-]{1,128}(?::[\\w$-]{1,128})?)\\z");

    private ResourceNames() {}

    /** The name in the {@code ResourceARN} under {@code key}. It has only characters that are safe in a comment. */
    static Optional<String> of(Value parent, String key) {
        return Value.ifKnown(() -> Application.part(parent, key)
                        .map(end -> end.get("ResourceARN").text()))
                .map(arn -> NAME.matcher(arn.strip()))
                .filter(Matcher::find)
                .map(match -> match.group(1));
    }
}
