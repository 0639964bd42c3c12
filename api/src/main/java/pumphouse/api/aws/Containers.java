package pumphouse.api.aws;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The shapes of lists, maps and unchecked documents. */
final class Containers {
    private Containers() {}

    private static Object readElement(Shape shape, JsonParser input) throws IOException {
        if (input.currentToken() == JsonToken.VALUE_NULL) {
            throw AwsException.validation("A list or a map must not hold a null, as it does at "
                    + input.getParsingContext().pathAsPointer());
        }
        return shape.read(input);
    }

    /** AWS reports plain elements at their container, once, with all the constraints of their shape. */
    private static void checkPlain(
            Shape shape, Collection<?> elements, String subject, Object container, Violations violations) {
        if (elements.stream().anyMatch(element -> Violations.areAny(shape, element))) {
            violations.add(container, subject + " must satisfy constraint: " + shape.constraints());
        }
    }

    static final class ListOf extends Shape {
        private final Shape element;
        private final Bounds length;

        ListOf(Shape element, Bounds length) {
            this.element = element;
            this.length = length;
        }

        @Override
        Object read(JsonParser input) throws IOException {
            if (input.currentToken() != JsonToken.START_ARRAY) {
                throw unexpected(input, "Expected list or null");
            }
            List<Object> elements = new ArrayList<>();
            while (input.nextToken() != JsonToken.END_ARRAY) {
                Object value = readElement(element, input);
                // One too many is enough to refuse the list, which so takes bounded memory.
                if (elements.size() <= length.greatest()) {
                    elements.add(value);
                }
            }
            return elements;
        }

        @Override
        void check(Object value, Violations violations) {
            List<?> elements = (List<?>) value;
            length.check("length", elements.size(), elements, violations);
            if (!(element instanceof Structure)) {
                checkPlain(element, elements, "Member", elements, violations);
                return;
            }
            for (int index = 0; index < elements.size(); index++) {
                violations.enter(index + 1);
                element.check(elements.get(index), violations);
                violations.leave();
            }
        }
    }

    static final class MapOf extends Shape {
        private final Shape key;
        private final Shape value;
        private final Bounds size;

        MapOf(Shape key, Shape value, Bounds size) {
            this.key = key;
            this.value = value;
            this.size = size;
        }

        @Override
        Object read(JsonParser input) throws IOException {
            if (input.currentToken() != JsonToken.START_OBJECT) {
                throw unexpected(input, "Expected map or null");
            }
            Map<String, Object> entries = new LinkedHashMap<>();
            for (String name; (name = input.nextFieldName()) != null; ) {
                input.nextToken();
                Object element = readElement(value, input);
                if (entries.size() <= size.greatest()) {
                    entries.put(name, element);
                }
            }
            return entries;
        }

        @Override
        void check(Object map, Violations violations) {
            Map<?, ?> entries = (Map<?, ?>) map;
            size.check("length", entries.size(), entries, violations);
            checkPlain(key, entries.keySet(), "Map keys", entries, violations);
            checkPlain(value, entries.values(), "Map value", entries, violations);
        }
    }

    static final class Document extends Shape {
        @Override
        Object read(JsonParser input) throws IOException {
            if (input.currentToken() != JsonToken.START_OBJECT) {
                throw unexpected(input, "Expected null");
            }
            return input.<JsonNode>readValueAsTree();
        }
    }
}
