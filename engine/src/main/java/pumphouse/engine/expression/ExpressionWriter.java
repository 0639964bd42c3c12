package pumphouse.engine.expression;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import pumphouse.engine.expression.library.CallContext;
import pumphouse.engine.expression.library.Decimals;
import pumphouse.engine.expression.library.Library;
import pumphouse.engine.expression.library.ValueSet;
import pumphouse.rows.TypeKind;
import pumphouse.rows.ValueOrder;
import pumphouse.sql.expression.Expression;
import pumphouse.sql.expression.Expression.Call;
import pumphouse.sql.expression.Expression.ColumnRef;
import pumphouse.sql.expression.Expression.Literal;
import pumphouse.sql.expression.JavaFunction;
import pumphouse.sql.expression.Operation;
import pumphouse.sql.expression.Types;

/**
 * Writes expressions as Java statements over local variables.
 *
 * <p>A call becomes a method, with its result in fields, when its code grows long, when it is used in several places or
 * when it is constant. The last two remember their result, for the row and for good. They still run only when first
 * needed, so a branch that is not taken can neither cost time nor fail the row.
 */
final class ExpressionWriter {
    private final KernelSource source = new KernelSource();
    private final Map<Call, Integer> uses = new HashMap<>();
    private final Map<Call, Code> remembered = new HashMap<>();
    private final int firstColumnCount;
    private final long startTime;

    private ExpressionWriter(int firstColumnCount, long startTime) {
        this.firstColumnCount = firstColumnCount;
        this.startTime = startTime;
    }

    /**
     * A kernel that tests {@code filter}, then writes {@code outputs} to its second list of columns.
     *
     * @param firstColumnCount a column reference from this index on reads the second list
     */
    static Kernel compile(@Nullable Expression filter, List<Expression> outputs, int firstColumnCount, long startTime) {
        ExpressionWriter writer = new ExpressionWriter(firstColumnCount, startTime);
        outputs.forEach(writer::countUses);
        String test = "";
        if (filter != null) {
            writer.countUses(filter);
            Code condition = writer.write(filter);
            test = condition.statements() + "boolean passes = " + condition.isTrue()
                    + ";\nif (!passes) return false;\n";
        }
        List<String> stores = new ArrayList<>();
        for (Expression output : outputs) {
            stores.add(writer.store(writer.write(output), stores.size()));
        }
        return writer.source.finish(test + writer.source.sequence("", stores) + "return true;\n");
    }

    /** Looks through the calls that return their argument's stored value. */
    static Expression withoutIdleCalls(Expression expression) {
        Expression inner = expression;
        while (inner instanceof Call call && isIdle(call)) {
            inner = call.arguments().get(0);
        }
        return inner;
    }

    private static boolean isIdle(Call call) {
        return switch (call.operation()) {
            case MONOTONIC, UNIX_TIMESTAMP, TO_TIMESTAMP -> true;
            case CAST -> Types.storesAlike(call.arguments().get(0).type(), call.type());
            default -> false;
        };
    }

    private void countUses(Expression expression) {
        if (withoutIdleCalls(expression) instanceof Call call && uses.merge(call, 1, Integer::sum) == 1) {
            for (Expression argument : call.arguments()) {
                countUses(argument);
            }
        }
    }

    private String store(Code code, int column) {
        if (!code.type().isPrimitive()) {
            return code.statements() + source.element(Object[].class, true, column) + " = " + code.value() + ";\n";
        }
        return code.statements()
                + source.element(long[].class, true, column) + " = " + code.word() + ";\n"
                + source.element(boolean[].class, true, column) + " = " + code.isNull() + ";\n";
    }

    private Code write(Expression written) {
        Expression expression = withoutIdleCalls(written);
        if (!(expression instanceof Call call)) {
            return leaf(expression);
        }
        Code code = remembered.get(call);
        if (code != null) {
            return code;
        }
        List<Code> arguments = new ArrayList<>();
        for (Expression argument :
                call.operation() == Operation.IN ? call.arguments().subList(0, 1) : call.arguments()) {
            arguments.add(write(argument));
        }
        code = combine(call, arguments);
        if (call.isConstant() || uses.getOrDefault(call, 1) > 1) {
            code = remember(code, call.isConstant() ? "1L" : "turn");
            remembered.put(call, code);
        }
        return code.statements().length() > KernelSource.METHOD_LENGTH ? outline(code) : code;
    }

    private Code leaf(Expression expression) {
        Class<?> type = Code.javaType(expression.type());
        if (expression instanceof ColumnRef column) {
            boolean inSecond = column.index() >= firstColumnCount;
            int index = column.index() - (inSecond ? firstColumnCount : 0);
            if (type.isPrimitive()) {
                String word = source.element(long[].class, inSecond, index);
                return new Code("", Code.fromWord(word, type), source.element(boolean[].class, inSecond, index), type);
            }
            String object = source.element(Object[].class, inSecond, index);
            return new Code("", "((" + source.typeName(type) + ") " + object + ")", "(" + object + " == null)", type);
        }
        if (expression instanceof Expression.Rowtime) {
            return new Code("", "rowtimes[row]", Code.NEVER, type);
        }
        Object value = expression instanceof Literal literal ? literal.value() : Long.valueOf(startTime);
        if (value == null) {
            return new Code(
                    "",
                    type.isPrimitive() ? Code.blank(type) : "((" + source.typeName(type) + ") null)",
                    Code.ALWAYS,
                    type);
        }
        String constant = value instanceof Long word
                ? Code.fromWord("0x" + Long.toHexString(word) + "L", type)
                : source.constant(value);
        return new Code("", constant, Code.NEVER, type);
    }

    private Code outline(Code code) {
        String value = source.field(code.type());
        String isNull = source.field(boolean.class);
        return new Code(source.method(code.assignTo(value, isNull)), value, isNull, code.type());
    }

    /** Code that runs at most once while {@code period} keeps its value. */
    private Code remember(Code code, String period) {
        Code method = outline(code);
        String computedIn = source.field(long.class);
        String statements = "if (" + computedIn + " != " + period + ") { " + method.statements() + computedIn + " = "
                + period + "; }\n";
        return new Code(statements, method.value(), method.isNull(), code.type());
    }

    private Code combine(Call call, List<Code> arguments) {
        Operation operation = call.operation();
        if (BranchWriter.writes(operation)) {
            return new BranchWriter(source, Code.javaType(call.type())).write(operation, arguments);
        }
        if (arguments.isEmpty()) {
            return invoke(call, arguments);
        }
        Code first = arguments.get(0);
        return switch (operation) {
            case IS_NULL -> new Code(first.statements(), first.isNull(), Code.NEVER, boolean.class);
            case IS_TRUE ->
                strict(
                        List.of(new Code(first.statements(), "", Code.NEVER, boolean.class)),
                        boolean.class,
                        first.isTrue());
            case NOT -> strict(arguments, boolean.class, "!" + first.value());
            case REQUIRE_VALUE -> {
                String check = source.typeName(Library.class) + ".requireValue(" + first.isNull() + ", "
                        + arguments.get(1).value() + ");\n";
                yield new Code(first.statements() + check, first.value(), Code.NEVER, first.type());
            }
            case IN -> {
                String set = source.constant(new ValueSet(
                        call.arguments().subList(1, call.arguments().size())));
                yield strict(arguments, boolean.class, set + ".contains(" + first.value() + ")");
            }
            case EQUAL -> compare(call, arguments, "==");
            case NOT_EQUAL -> compare(call, arguments, "!=");
            case LESS -> compare(call, arguments, "<");
            case LESS_OR_EQUAL -> compare(call, arguments, "<=");
            case GREATER -> compare(call, arguments, ">");
            case GREATER_OR_EQUAL -> compare(call, arguments, ">=");
            case GREATEST -> choose(call, arguments, ">=");
            case LEAST -> choose(call, arguments, "<=");
            case JAVA_FUNCTION -> invokeJava(call, arguments.subList(1, arguments.size()));
            default -> invoke(call, arguments);
        };
    }

    private Code compare(Call call, List<Code> operands, String sign) {
        return strict(operands, boolean.class, comparison(call, operands.get(0), operands.get(1), sign));
    }

    private Code choose(Call call, List<Code> operands, String sign) {
        Code left = operands.get(0);
        Code right = operands.get(1);
        return strict(
                operands,
                left.type(),
                comparison(call, left, right, sign) + " ? " + left.value() + " : " + right.value());
    }

    private String comparison(Call call, Code left, Code right, String sign) {
        int scaleGap = call.arguments().get(0).type().scale()
                - call.arguments().get(1).type().scale();
        String both = "(" + left.value() + ", " + right.value();
        if (left.type() == String.class && (sign.equals("==") || sign.equals("!="))) {
            return (sign.equals("==") ? "" : "!") + left.value() + ".equals(" + right.value() + ")";
        } else if (!left.type().isPrimitive()) {
            return source.typeName(ValueOrder.class) + ".compareObjects" + both + ") " + sign + " 0";
        } else if (left.type() == boolean.class) {
            return "Boolean.compare" + both + ") " + sign + " 0";
        } else if (scaleGap != 0) {
            return source.typeName(Decimals.class) + ".compare" + both + ", " + scaleGap + ") " + sign + " 0";
        }
        return left.value() + " " + sign + " " + right.value();
    }

    private Code invoke(Call call, List<Code> arguments) {
        if (call.arguments().stream().anyMatch(argument -> argument.type().kind() == TypeKind.NULL)) {
            return leaf(new Literal(call.type(), null));
        }
        Method method =
                Library.find(call, arguments.stream().<Class<?>>map(Code::type).toList());
        List<String> values =
                new ArrayList<>(arguments.stream().map(Code::value).toList());
        if (method.getParameterCount() > values.size()) {
            values.add(source.constant(CallContext.of(call, startTime)));
        }
        String target = Modifier.isStatic(method.getModifiers())
                ? source.typeName(method.getDeclaringClass())
                : source.constant(Library.instanceFor(method));
        String invocation = target + "." + method.getName() + "(" + String.join(", ", values) + ")";
        return strict(arguments, method.getReturnType(), invocation);
    }

    private Code invokeJava(Call call, List<Code> arguments) {
        JavaFunction function =
                JavaFunction.all().get(((Literal) call.arguments().get(0)).value());
        String stored = arguments.stream()
                .map(code -> code.type().isPrimitive() ? "Long.valueOf(" + code.word() + ")" : code.value())
                .collect(Collectors.joining(", "));
        Code result = strict(
                arguments,
                Object.class,
                source.constant(Objects.requireNonNull(function)) + ".apply(new Object[] {" + stored + "})");
        Class<?> type = Code.javaType(call.type());
        String value = type.isPrimitive()
                ? Code.fromWord(source.typeName(JavaFunction.class) + ".word(" + result.value() + ")", type)
                : "((" + source.typeName(type) + ") " + result.value() + ")";
        return new Code(result.statements(), value, result.isNull(), type);
    }

    /** Code that is NULL if an argument is, and otherwise has the value of {@code computation}. */
    private Code strict(List<Code> arguments, Class<?> type, String computation) {
        String statements = arguments.stream().map(Code::statements).collect(Collectors.joining());
        String anyNull = arguments.stream()
                .map(Code::isNull)
                .filter(test -> !test.equals(Code.NEVER))
                .collect(Collectors.joining(" || "));
        String value = source.name("v");
        String isNull = anyNull.isEmpty() ? Code.NEVER : source.name("n");
        String declaration = source.typeName(type) + " " + value + " = ";
        statements += anyNull.isEmpty()
                ? declaration + computation + ";\n"
                : "boolean " + isNull + " = " + anyNull + "; " + declaration + Code.blank(type) + ";\n" + "if (!"
                        + isNull + ") " + value + " = " + computation + ";\n";
        return new Code(statements, value, type.isPrimitive() ? isNull : "(" + value + " == null)", type);
    }
}
