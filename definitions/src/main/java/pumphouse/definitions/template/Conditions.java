package pumphouse.definitions.template;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import pumphouse.definitions.document.Faults;
import pumphouse.definitions.document.Node;
import pumphouse.sql.text.SqlException;

/** CloudFormation's conditions. An operand that is not known matters only if the others leave the answer open. */
final class Conditions {
    private final Template template;
    private final Budget budget;

    Conditions(Template template, Budget budget) {
        this.template = template;
        this.budget = budget;
    }

    boolean named(Value name) {
        return test(template.get("Conditions", name));
    }

    private boolean test(Value condition) {
        return budget.step(condition.span(), () -> {
            if (condition.node() instanceof Node.Scalar constant
                    && constant.text().matches("(?i)true|false")) {
                return Boolean.parseBoolean(constant.text());
            }
            if (!(condition.node() instanceof Node.Mapping mapping)
                    || mapping.entries().size() != 1) {
                throw notACondition(condition);
            }
            Value call = condition.entries().get(0);
            return switch (call.name()) {
                case "Condition" -> named(call);
                case "Fn::Not" ->
                    !test(Functions.arguments(call, 1, "[condition]").get(0));
                case "Fn::And" -> !any(call, false);
                case "Fn::Or" -> any(call, true);
                case "Fn::Equals" -> {
                    List<Value> sides = Functions.arguments(call, 2, "[value, value]");
                    yield sides.get(0).text().equals(sides.get(1).text());
                }
                default -> throw notACondition(condition);
            };
        });
    }

    private boolean any(Value call, boolean wanted) {
        List<SqlException> unknown = new ArrayList<>();
        for (Value operand : call.arguments()) {
            if (Value.ifKnown(() -> Optional.of(test(operand)), unknown::add).equals(Optional.of(wanted))) {
                return true;
            }
        }
        if (!unknown.isEmpty()) {
            throw unknown.get(0);
        }
        return false;
    }

    private static SqlException notACondition(Value value) {
        return Faults.invalid(
                value.span(), "This is not a condition", "Use Fn::Equals, Fn::And, Fn::Or, Fn::Not or Condition.");
    }
}
