package pumphouse.api.aws;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The type of a value in a request, and its constraints, as AWS's service models state them. Immutable.
 *
 * <p>A shape reads its value straight from the parser. A value of the wrong type is a {@code SerializationException}. All
 * broken constraints together make one {@code ValidationException}. Both are worded as AWS words them.
 */
public abstract class Shape {
    Shape() {}

    /** With no members yet. */
    public static Structure structure() {
        return new Structure(List.of());
    }

    public static Shape text() {
        return text(0, Integer.MAX_VALUE);
    }

    public static Shape text(int shortest, int longest) {
        return new Scalars.Text(new Bounds(shortest, longest), null);
    }

    /** The whole text must match {@code pattern}. */
    public static Shape text(int shortest, int longest, String pattern) {
        return new Scalars.Text(new Bounds(shortest, longest), Pattern.compile(pattern));
    }

    public static Shape oneOf(String... choices) {
        return new Scalars.Choice(List.of(choices));
    }

    /** Of 32 bits. */
    public static Shape integer(int least, int greatest) {
        return new Scalars.Whole("Integer", new Bounds(least, greatest));
    }

    /** Of 64 bits. */
    public static Shape longInteger(long least, long greatest) {
        return new Scalars.Whole("Long", new Bounds(least, greatest));
    }

    public static Shape flag() {
        return new Scalars.Flag();
    }

    public static Shape timestamp() {
        return new Scalars.Timestamp();
    }

    public static Shape bytes(int longest) {
        return new Scalars.Bytes(new Bounds(0, longest));
    }

    public static Shape list(Shape element, int shortest, int longest) {
        return new Containers.ListOf(element, new Bounds(shortest, longest));
    }

    public static Shape map(Shape key, Shape value, int smallest, int largest) {
        return new Containers.MapOf(key, value, new Bounds(smallest, largest));
    }

    /** A structure that is kept as it came, unchecked. */
    public static Shape document() {
        return new Containers.Document();
    }

    /** Reads from the current token, which is not a null, to the value's last. */
    abstract Object read(JsonParser input) throws IOException;

    /** Reports each constraint that {@code value}, which {@link #read} gave, breaks. */
    void check(Object value, Violations violations) {}

    /** Its constraints, as a list or a map of it quotes them. */
    List<String> constraints() {
        return List.of();
    }

    /** The error for a token of the wrong kind; {@code otherwise} is its message if the token opens nothing. */
    static AwsException unexpected(JsonParser input, String otherwise) {
        return AwsException.serialization(
                switch (input.currentToken()) {
                    case START_ARRAY -> "Start of list found where not expected";
                    case START_OBJECT -> "Start of structure or map found where not expected.";
                    default -> otherwise;
                });
    }
}
