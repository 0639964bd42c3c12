package pumphouse.definitions.template;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import pumphouse.definitions.document.Faults;
import pumphouse.definitions.document.Node;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;

/** The values given with {@code --parameter}. They stand for whatever AWS would have looked up by that name. */
final class Arguments {
    private final Map<String, String> given;
    private final Set<String> unused;

    Arguments(Map<String, String> given) {
        this.given = Map.copyOf(given);
        unused = new TreeSet<>(given.keySet());
    }

    Optional<Node> find(Located name) {
        unused.remove(name.value());
        return Optional.ofNullable(given.get(name.value())).map(text -> new Node.Scalar(name.span(), text));
    }

    static SqlException missing(Located name, String whyUnknown) {
        return Faults.invalid(name.span(), whyUnknown, "Give its value with --parameter " + name.value() + "=VALUE.");
    }

    Set<String> unused() {
        return unused;
    }
}
