package pumphouse.definitions;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import pumphouse.definitions.template.Value;

/** Takes the name of a stream or a Lambda from its ARN. No result of the SQL depends on it, so it may be unknown. */
final class ResourceNames {
    private static final Pattern NAME =
            Pattern.compile(":(?:stream/|deliverystream/|function:)([\\w.-]{1,128}(?::[\\w$-]{1,128})?)\\z");

    /** A template's own resources are given the account 000000000000, and no region that means anything. */
    private static final Pattern REAL_FUNCTION =
            Pattern.compile("arn:[\\w-]+:lambda:[a-z0-9-]+:(?!0{12})\\d{12}:function:");

    private ResourceNames() {}

    /** The name in the {@code ResourceARN} under {@code key}. It has no character that a shell or an option would heed. */
    static Optional<String> of(Value parent, String key) {
        return arn(parent, key).map(NAME::matcher).filter(Matcher::find).map(match -> match.group(1));
    }

    /** A function's whole ARN, which also tells its region, or else its name. */
    static Optional<String> ofFunction(Value parent, String key) {
        return of(parent, key)
                .map(name -> arn(parent, key)
                        .map(REAL_FUNCTION::matcher)
                        .filter(Matcher::lookingAt)
                        .map(start -> start.group() + name)
                        .orElse(name));
    }

    private static Optional<String> arn(Value parent, String key) {
        return Value.ifKnown(() -> Application.part(parent, key)
                .map(end -> end.get("ResourceARN").text().strip()));
    }
}
