package pumphouse.definitions;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import pumphouse.definitions.document.Faults;
import pumphouse.definitions.template.Value;

/**
 * Finds the parts of one application, whichever way AWS spelled them. Version 2 nests what version 1 has at the top, and
 * a description adds "Description" to most keys.
 *
 * @param attachedOutputs outputs that a template defines as resources of their own
 * @param attachedTables likewise for reference data
 */
record Application(Value properties, List<Value> attachedOutputs, List<Value> attachedTables) {
    static Application of(Value properties) {
        return new Application(properties, List.of(), List.of());
    }

    /** The value of {@code key} in a request, or of its counterpart in a description. */
    static Optional<Value> part(Value parent, String key) {
        return parent.find(key, key + "Description");
    }

    boolean isRecognized() {
        return properties.find("ApplicationName", "ApplicationCode", "Inputs").isPresent()
                || configuration().isPresent();
    }

    Optional<String> name() {
        return Value.ifKnown(() -> properties.find("ApplicationName").map(Value::text));
    }

    /** The runtime, if it is known to be another than SQL's. */
    Optional<Value> foreignRuntime() {
        return Value.ifKnown(() -> properties
                .find("RuntimeEnvironment")
                .filter(runtime -> !runtime.text().startsWith("SQL")));
    }

    Optional<Value> code() {
        return properties
                .find("ApplicationCode")
                .or(
                        () -> configuration()
                                .flatMap(configuration -> part(configuration, "ApplicationCodeConfiguration"))
                                .flatMap(code -> part(code, "CodeContent"))
                                .map(
                                        content -> content.find("TextContent")
                                                .orElseThrow(
                                                        () -> Faults.invalid(
                                                                content.span(),
                                                                "The application's SQL is not in the definition",
                                                                "Put it under TextContent. Pumphouse does not fetch code from S3 or unpack it."))));
    }

    List<Value> inputs() {
        return list("Input", List.of());
    }

    List<Value> outputs() {
        return list("Output", attachedOutputs);
    }

    List<Value> tables() {
        return list("ReferenceDataSource", attachedTables);
    }

    private List<Value> list(String kind, List<Value> attached) {
        List<Value> own = configuration()
                .flatMap(configuration -> part(configuration, "SqlApplicationConfiguration"))
                .orElse(properties)
                .find(kind + "s", kind + "Descriptions")
                .map(Value::items)
                .orElse(List.of());
        return Stream.concat(own.stream(), attached.stream()).toList();
    }

    private Optional<Value> configuration() {
        return part(properties, "ApplicationConfiguration");
    }
}
