package pumphouse.definitions.template;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import pumphouse.definitions.document.Faults;
import pumphouse.definitions.document.Node;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/**
 * A CloudFormation template, or a Serverless Framework file that holds one under {@code resources}.
 *
 * <p>Only the names in its sections are read at first. A value is evaluated when it is asked for, so the parts that no
 * application uses may depend on anything.
 */
public final class Template {
    private static final List<String> SECTIONS = List.of("Parameters", "Mappings", "Conditions", "Resources");

    private final Map<String, Map<String, Value>> sections = new HashMap<>();
    private final Map<Span, SqlException> skippedParts = new LinkedHashMap<>();
    private final Map<String, Diagnostic> assumptions = new LinkedHashMap<>();
    private final Arguments arguments;
    private final Conditions conditions;
    private final Span start;

    /** With no {@code file}, no variable reads one. */
    public Template(@Nullable Path file, Node document, Map<String, String> parameters, Budget budget) {
        start = new Span(document.span().text(), 0, 0);
        arguments = new Arguments(parameters);
        conditions = new Conditions(this, budget);
        ServerlessVariables variables = new ServerlessVariables(file, document, arguments, budget);
        Functions functions = new Functions(this, new References(this, arguments), conditions, variables, budget);
        Value root = new Value("The template", document, functions::evaluate);
        Value nested = root.find("resources").orElse(root);
        for (Value fragment : nested.node() instanceof Node.Sequence ? nested.arguments() : List.of(nested)) {
            Value.ifKnown(() -> Optional.of(fragment.entries()), this::skip)
                    .orElse(List.of())
                    .forEach(this::addSection);
        }
    }

    /** A document in which nothing is evaluated, such as a request to AWS or its answer. */
    public static Value literal(String name, Node document, Budget budget) {
        return new Value(
                name,
                document,
                node -> budget.step(node.span(), () -> {
                    budget.spend(
                            node.span(),
                            node instanceof Node.Scalar scalar ? scalar.text().length() : 0);
                    return node;
                }));
    }

    private void addSection(Value section) {
        if (SECTIONS.contains(section.name())) {
            Map<String, Value> entries = sections.computeIfAbsent(section.name(), name -> new LinkedHashMap<>());
            Value.ifKnown(
                            () -> section.node() instanceof Node.Absent
                                    ? Optional.<List<Value>>empty()
                                    : Optional.of(section.entries()),
                            this::skip)
                    .orElse(List.of())
                    .forEach(entry -> entries.put(entry.name(), entry));
        }
    }

    private void skip(SqlException reason) {
        skippedParts.putIfAbsent(reason.diagnostic().span(), reason);
    }

    /** Why parts of the template, which may have held resources, could not be read. */
    public List<SqlException> skippedParts() {
        return List.copyOf(skippedParts.values());
    }

    /** The resources of one of the types, in the order written. */
    public List<Value> resources(Set<String> types) {
        return section("Resources").values().stream()
                .filter(resource -> Value.ifKnown(() -> typeOf(resource), this::skip)
                        .filter(types::contains)
                        .isPresent())
                .toList();
    }

    /** What a {@code Ref} to the resource gives. */
    public static String physicalName(Value resource) {
        return References.physicalName(resource);
    }

    static Optional<String> typeOf(Value resource) {
        return resource.node() instanceof Node.Mapping ? resource.find("Type").map(Value::text) : Optional.empty();
    }

    /** Whether the condition that {@code name} names is true. */
    public boolean holds(Value name) {
        return conditions.named(name);
    }

    /** A warning for each pseudo parameter that was given a made-up value while {@code evaluation} ran. */
    public List<Diagnostic> assumptionsOf(Runnable evaluation) {
        assumptions.clear();
        evaluation.run();
        return List.copyOf(assumptions.values());
    }

    /** The parts that were skipped, and the given parameters that nothing has asked for so far. */
    public List<Diagnostic> warnings() {
        List<Diagnostic> all = new ArrayList<>();
        skippedParts().forEach(reason -> all.add(Faults.leftOut(reason, "this part of the template")));
        for (String name : arguments.unused()) {
            if (!section("Parameters").containsKey(name)) {
                all.add(Faults.warning(start, "The template has no parameter " + name, contents("Parameters")));
            }
        }
        return all;
    }

    void assume(Located name, String value) {
        String hint = "If that matters, give its value with --parameter " + name.value() + "=VALUE.";
        assumptions.putIfAbsent(
                name.value(), Faults.warning(name.span(), name.value() + " is taken to be '" + value + "'", hint));
    }

    Optional<Value> find(String section, String name) {
        return Optional.ofNullable(section(section).get(name));
    }

    /** The entry of a section that {@code name} names. */
    Value get(String section, Value name) {
        return find(section, name.text())
                .orElseThrow(() -> Faults.invalid(name.span(), section + " has no " + name.text(), contents(section)));
    }

    String contents(String section) {
        List<String> names = section(section).keySet().stream().limit(30).toList();
        return names.isEmpty()
                ? "The template has no " + section + "."
                : section + " has " + String.join(", ", names) + ".";
    }

    private Map<String, Value> section(String name) {
        return sections.getOrDefault(name, Map.of());
    }
}
