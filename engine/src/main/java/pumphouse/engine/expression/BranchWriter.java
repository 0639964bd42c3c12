package pumphouse.engine.expression;

import java.util.ArrayList;
import java.util.List;
import pumphouse.sql.expression.Operation;

/**
 * Writes one AND, OR, COALESCE or CASE. Each is a flat run of steps, of which one settles the result and the rest are
 * skipped, so that any number of them can be spread over methods.
 */
final class BranchWriter {
    private final KernelSource source;
    private final Class<?> type;
    private String value;
    private String isNull;
    private String open;

    BranchWriter(KernelSource source, Class<?> type) {
        this.source = source;
        this.type = type;
        value = source.name("v");
        isNull = source.name("n");
        open = source.name("o");
    }

    static boolean writes(Operation operation) {
        return switch (operation) {
            case AND, OR, COALESCE, CASE -> true;
            default -> false;
        };
    }

    Code write(Operation operation, List<Code> arguments) {
        List<String> steps = steps(operation, arguments);
        String declarations = source.typeName(type) + " " + value + "; boolean " + isNull + ", " + open + ";\n";
        if (!KernelSource.fitInOneMethod(steps)) {
            value = source.field(type);
            isNull = source.field(boolean.class);
            open = source.field(boolean.class);
            steps = steps(operation, arguments);
            declarations = "";
        }
        String unsettled = operation == Operation.AND ? "true" : Code.blank(type);
        String start = value + " = " + unsettled + "; " + isNull + " = false; " + open + " = true;\n";
        return new Code(declarations + start + source.sequence("if (" + open + ") ", steps), value, isNull, type);
    }

    private List<String> steps(Operation operation, List<Code> arguments) {
        List<String> steps = new ArrayList<>();
        for (int index = 0; index < arguments.size(); index++) {
            Code argument = arguments.get(index);
            if (operation == Operation.AND || operation == Operation.OR) {
                boolean deciding = operation == Operation.OR;
                steps.add(argument.statements()
                        + "if (" + argument.isNull() + ") " + isNull + " = true;\n"
                        + "else if (" + (deciding ? "" : "!") + argument.value() + ") "
                        + settle(new Code("", Boolean.toString(deciding), Code.NEVER, type)));
            } else if (operation == Operation.CASE && index + 1 < arguments.size()) {
                steps.add(argument.statements() + "if (" + argument.isTrue() + ") " + settle(arguments.get(++index)));
            } else {
                steps.add(argument.assignTo(value, isNull) + open + " = " + isNull + ";\n");
            }
        }
        return steps;
    }

    private String settle(Code result) {
        return "{\n" + result.assignTo(value, isNull) + open + " = false;\n}\n";
    }
}
