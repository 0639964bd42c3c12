package pumphouse.api.aws;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The shapes of single values. */
final class Scalars {
    private Scalars() {}

    private static AwsException notConvertible(JsonParser input, String target) {
        String source = switch (input.currentToken()) {
            case VALUE_STRING -> "java.lang.String";
            case VALUE_TRUE, VALUE_FALSE -> "java.lang.Boolean";
            case VALUE_EMBEDDED_OBJECT -> "java.nio.ByteBuffer";
            default -> "com.amazon.coral.value.json.numbers.TruncatingBigNumber";
        };
        return Shape.unexpected(input, "class " + source + " can not be converted to " + target);
    }

    private static String readText(JsonParser input) throws IOException {
        if (input.currentToken() != JsonToken.VALUE_STRING) {
            throw notConvertible(input, "an String");
        }
        return input.getText();
    }

    static final class Text extends Shape {
        private final Bounds length;
        private final @Nullable Pattern pattern;

        Text(Bounds length, @Nullable Pattern pattern) {
            this.length = length;
            this.pattern = pattern;
        }

        @Override
        Object read(JsonParser input) throws IOException {
            return readText(input);
        }

        @Override
        void check(Object value, Violations violations) {
            String text = (String) value;
            int characters = text.codePointCount(0, text.length());
            // The models' patterns backtrack, so they are kept from text that is too long anyway.
            if (pattern != null
                    && characters <= length.greatest()
                    && !pattern.matcher(text).matches()) {
                violations.add(text, "Member must satisfy regular expression pattern: " + pattern);
            }
            length.check("length", characters, text, violations);
        }

        @Override
        List<String> constraints() {
            List<String> constraints = new ArrayList<>(List.of(length.atMost("length"), length.atLeast("length")));
            if (pattern != null) {
                constraints.add("Member must satisfy regular expression pattern: " + pattern);
            }
            return constraints;
        }
    }

    static final class Choice extends Shape {
        private final List<String> choices;

        Choice(List<String> choices) {
            this.choices = choices;
        }

        @Override
        Object read(JsonParser input) throws IOException {
            return readText(input);
        }

        @Override
        void check(Object value, Violations violations) {
            if (!choices.contains((String) value)) {
                violations.add(value, constraints().get(0));
            }
        }

        @Override
        List<String> constraints() {
            return List.of("Member must satisfy enum value set: " + choices);
        }
    }

    static final class Whole extends Shape {
        private final String typeName;
        private final Bounds range;

        Whole(String typeName, Bounds range) {
            this.typeName = typeName;
            this.range = range;
        }

        @Override
        Object read(JsonParser input) throws IOException {
            if (!input.currentToken().isNumeric()) {
                throw notConvertible(input, "an " + typeName);
            }
            return input.getLongValue();
        }

        @Override
        void check(Object value, Violations violations) {
            range.check("value", (Long) value, value, violations);
        }
    }

    static final class Flag extends Shape {
        @Override
        Object read(JsonParser input) throws IOException {
            if (input.currentToken() == JsonToken.VALUE_STRING) {
                throw AwsException.serialization("'" + input.getText() + "' can not be converted to an Boolean");
            }
            if (!input.currentToken().isBoolean()) {
                throw notConvertible(input, "an Boolean");
            }
            return input.getBooleanValue();
        }
    }

    static final class Timestamp extends Shape {
        /** As seconds this is in the year 5138, and as milliseconds in 1973. Clients differ in which they send. */
        private static final double LATEST_SECONDS = 1e11;

        @Override
        Object read(JsonParser input) throws IOException {
            if (!input.currentToken().isNumeric()) {
                throw notConvertible(input, "milliseconds since epoch");
            }
            double number = input.getDoubleValue();
            if (number > LATEST_SECONDS) {
                return Instant.ofEpochMilli((long) number);
            }
            // Rounding to microseconds undoes the error of a binary fraction, before they are cut off.
            return Instant.ofEpochMilli(Math.floorDiv(Math.round(number * 1e6), 1000));
        }
    }

    static final class Bytes extends Shape {
        private final Bounds length;

        Bytes(Bounds length) {
            this.length = length;
        }

        @Override
        Object read(JsonParser input) throws IOException {
            return switch (input.currentToken()) {
                case VALUE_STRING -> Blobs.decode(input.getText());
                case VALUE_EMBEDDED_OBJECT -> input.getBinaryValue();
                default -> throw notConvertible(input, "a Blob");
            };
        }

        @Override
        void check(Object value, Violations violations) {
            length.check("length", ((byte[]) value).length, value, violations);
        }
    }
}
