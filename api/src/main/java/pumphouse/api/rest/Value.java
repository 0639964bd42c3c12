package pumphouse.api.rest;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import pumphouse.sql.syntax.Wording;

/**
 * A part of a request's JSON. Asking it for what it is not is a {@link RestException} that names it.
 *
 * @param path as in {@code records[3].data}; empty for the whole body
 */
record Value(String path, JsonNode node) {
    static Value parse(byte[] body) {
        try {
            return new Value(
                    "",
                    Json.MAPPER
                            .reader()
                            .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                            .readTree(body));
        } catch (IOException failure) {
            throw Json.malformed(failure);
        }
    }

    /** Checks that this is an object with no other fields. */
    Value withOnly(String... known) {
        if (!node.isObject()) {
            throw invalid("must be an object");
        }
        List<String> names = List.of(known);
        node.fieldNames().forEachRemaining(name -> {
            if (!names.contains(name)) {
                throw field(name).invalid("is not known. The fields here are " + Wording.list(names, "and"));
            }
        });
        return this;
    }

    Optional<Value> find(String name) {
        return node.hasNonNull(name) ? Optional.of(field(name)) : Optional.empty();
    }

    Value get(String name) {
        return find(name).orElseThrow(() -> field(name).invalid("is missing"));
    }

    /** The items of a field that may be left out. */
    List<Value> itemsOf(String name) {
        return find(name).map(Value::items).orElse(List.of());
    }

    List<Value> items() {
        if (!node.isArray()) {
            throw invalid("must be an array");
        }
        return IntStream.range(0, node.size())
                .mapToObj(index -> new Value(path + "[" + index + "]", node.get(index)))
                .toList();
    }

    String text() {
        if (!node.isTextual()) {
            throw invalid("must be a string");
        }
        return node.textValue();
    }

    byte[] base64() {
        try {
            return Base64.getDecoder().decode(text());
        } catch (IllegalArgumentException malformed) {
            throw invalid("must be base64");
        }
    }

    boolean flag() {
        if (!node.isBoolean()) {
            throw invalid("must be true or false");
        }
        return node.booleanValue();
    }

    int integer(int least, int most) {
        if (!node.isInt() || node.intValue() < least || node.intValue() > most) {
            throw invalid("must be a whole number from " + least + " to " + most);
        }
        return node.intValue();
    }

    RestException invalid(String what) {
        return path.isEmpty()
                ? RestException.invalid("body", "The body " + what)
                : RestException.invalid(path, path + " " + what);
    }

    private Value field(String name) {
        return new Value(path.isEmpty() ? name : path + "." + name, node.path(name));
    }
}
