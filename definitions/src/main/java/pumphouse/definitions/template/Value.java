package pumphouse.definitions.template;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import pumphouse.definitions.document.Faults;
import pumphouse.definitions.document.Node;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlException;

/**
 * A named part of a definition, which is evaluated only when it is looked into. Any method that does so throws {@link
 * SqlException} if the value has the wrong shape or depends on something that is not known.
 */
public final class Value {
    private final String name;
    private final Node written;
    private final UnaryOperator<Node> evaluator;
    private @Nullable Node evaluated;

    Value(String name, Node written, UnaryOperator<Node> evaluator) {
        this.name = name;
        this.written = written;
        this.evaluator = evaluator;
    }

    /** The answer, or nothing if it cannot be had. For values that an application can run without. */
    public static <T> Optional<T> ifKnown(Supplier<Optional<T>> question) {
        return ifKnown(question, unknown -> {});
    }

    /** Like {@link #ifKnown(Supplier)}, but tells why there is no answer. */
    public static <T> Optional<T> ifKnown(Supplier<Optional<T>> question, Consumer<SqlException> whenUnknown) {
        try {
            return question.get();
        } catch (SqlException e) {
            if (e.diagnostic().code() == ErrorCode.LIMIT_EXCEEDED) {
                throw e;
            }
            whenUnknown.accept(e);
            return Optional.empty();
        }
    }

    /** The key under which the value stands. */
    public String name() {
        return name;
    }

    /** Where the value is written, or the function that gives it. */
    public Span span() {
        return written.span();
    }

    /** The value with its outermost functions applied. */
    public Node node() {
        if (evaluated == null) {
            evaluated = evaluator.apply(written);
        }
        return evaluated;
    }

    /** The name that this value refers to, if it is written as a {@code Ref}. */
    public Optional<String> referent() {
        return written instanceof Node.Mapping call && call.entries().get("Ref") instanceof Node.Scalar target
                ? Optional.of(target.text())
                : Optional.empty();
    }

    /** The first of the keys that has a value. */
    public Optional<Value> find(String... keys) {
        for (String key : keys) {
            Optional<Value> found = unevaluated(key).filter(Value::isPresent);
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    /** Whatever is written under the key, even if it will prove to have no value. */
    public Optional<Value> unevaluated(String key) {
        return Optional.ofNullable(mapping().get(key)).map(node -> new Value(key, node, evaluator));
    }

    public Value get(String key) {
        return find(key).orElseThrow(() -> Faults.invalid(span(), name + " has no " + key, hintForMissing(key)));
    }

    /** The values of a mapping, none of them evaluated yet. */
    public List<Value> entries() {
        return mapping().entrySet().stream()
                .map(entry -> new Value(entry.getKey(), entry.getValue(), evaluator))
                .toList();
    }

    /** The items of a list, none of them evaluated yet. */
    public List<Value> arguments() {
        if (node() instanceof Node.Sequence sequence) {
            return sequence.items().stream()
                    .map(item -> new Value("An item of " + name, item, evaluator))
                    .toList();
        }
        throw wrongShape("a list");
    }

    /** The items of a list that have a value. */
    public List<Value> items() {
        return arguments().stream().filter(Value::isPresent).toList();
    }

    public Node.Scalar scalar() {
        if (node() instanceof Node.Scalar scalar) {
            return scalar;
        }
        throw wrongShape("text");
    }

    public String text() {
        return scalar().text();
    }

    public int integer(int least, int most) {
        String digits = text().strip();
        int number = digits.matches("\\d{1,9}") ? Integer.parseInt(digits) : -1;
        if (number < least || number > most) {
            throw Faults.invalid(
                    span(), name + " is '" + digits + "'", "Give a whole number from " + least + " to " + most + ".");
        }
        return number;
    }

    private boolean isPresent() {
        return !(node() instanceof Node.Absent);
    }

    private Map<String, Node> mapping() {
        if (node() instanceof Node.Mapping mapping) {
            return mapping.entries();
        }
        throw wrongShape("a mapping of names to values");
    }

    private String hintForMissing(String key) {
        Set<String> keys = mapping().keySet();
        return keys.isEmpty()
                ? "Add " + key + "."
                : "Add " + key + ", or check the spelling of what is there: " + String.join(", ", keys) + ".";
    }

    private SqlException wrongShape(String expected) {
        return Faults.invalid(span(), name + " must be " + expected, "Check its indentation and brackets.");
    }
}
