package pumphouse.engine.expression;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import pumphouse.formats.GeneratedClasses;
import pumphouse.rows.RowException;

/**
 * The source of one {@link Kernel}, as it is being written.
 *
 * <p>The JVM sets two limits. A method of more than 8,000 bytes is never compiled by the JIT, so {@link #sequence} moves
 * statements into methods of their own. A class can name only 65,535 things, so after many members a subclass takes
 * over; a method is written before its callers, and so they always inherit it.
 */
final class KernelSource {
    /** The characters of statements that are kept together. A character makes less than a byte of code. */
    static final int METHOD_LENGTH = 1_500;

    private static final int MEMBERS_PER_CLASS = 2_000;
    private static final String LOOP = """
            public int run(int size, int[] passed, RowErrors errors) {
            int count = 0;
            for (int row = 0; row < size; row++) {
            try { if (evaluate(row, count)) passed[count++] = row; } catch (RowException error) { errors.report(row, error); }
            }
            return count;
            }
            """;

    private final Set<String> imports = new TreeSet<>();
    private final StringBuilder classes = new StringBuilder();
    private final StringBuilder members = new StringBuilder();
    private final List<Object> constants = new ArrayList<>();
    private final Map<Object, String> constantFields = new HashMap<>();
    private final Map<String, String> arrayFields = new HashMap<>();
    private final List<String> constantLoads = new ArrayList<>();
    private final List<String> columnLoads = new ArrayList<>();
    private String superclass = typeName(Kernel.class);
    private int memberCount;
    private int nameCount;

    /** A name that nothing else has. */
    String name(String prefix) {
        return prefix + nameCount++;
    }

    /** How the source spells a type. */
    String typeName(Class<?> type) {
        if (!type.isPrimitive() && !type.isArray()) {
            imports.add(type.getName());
        }
        return type.getSimpleName();
    }

    /** Declares a field, and returns its name. */
    String field(Class<?> type) {
        String name = name("f");
        addMember(typeName(type) + " " + name + ";\n");
        return name;
    }

    /** Declares a method, and returns the statement that calls it. */
    String method(String body) {
        String name = name("m");
        addMember("final void " + name + "(int row, int secondRow) {\n" + body + "}\n");
        return name + "(row, secondRow);\n";
    }

    /** A field that holds {@code value}. Equal values share one. */
    String constant(Object value) {
        return constantFields.computeIfAbsent(value, added -> {
            String field = field(added.getClass());
            constantLoads.add(field + " = (" + typeName(added.getClass()) + ") constants[" + constants.size() + "];\n");
            constants.add(added);
            return field;
        });
    }

    /** The element for the current row in one of a column's arrays: long[], boolean[] or Object[]. */
    String element(Class<?> arrayType, boolean inSecond, int column) {
        String accessor = arrayType == long[].class ? "words" : arrayType == boolean[].class ? "nulls" : "objects";
        String array = arrayFields.computeIfAbsent(accessor + "(" + inSecond + ", " + column + ")", load -> {
            String field = field(arrayType);
            columnLoads.add(field + " = " + load + ";\n");
            return field;
        });
        return array + (inSecond ? "[secondRow]" : "[row]");
    }

    /**
     * Short code that runs the steps in order. They must share no local variable, unless {@link #fitInOneMethod}.
     *
     * @param guard put before each step and each call of a method of steps, to skip what is not needed
     */
    String sequence(String guard, List<String> steps) {
        if (fitInOneMethod(steps)) {
            return guarded(guard, steps);
        }
        List<String> calls = new ArrayList<>();
        for (int from = 0, to = 0; from < steps.size(); from = to) {
            for (int length = 0; to < steps.size() && length < METHOD_LENGTH; to++) {
                length += steps.get(to).length();
            }
            calls.add(method(guarded(guard, steps.subList(from, to))));
        }
        return sequence(guard, calls);
    }

    static boolean fitInOneMethod(List<String> steps) {
        return steps.stream().mapToLong(String::length).sum() <= METHOD_LENGTH;
    }

    /** Compiles the class, given the body of {@link Kernel#evaluate}. */
    Kernel finish(String evaluate) {
        String loadConstants = sequence("", constantLoads);
        String loadColumns = sequence("", columnLoads);
        String noRows = "int row = 0, secondRow = 0;\n";
        members.append("protected void loadConstants() {\n" + noRows + loadConstants + "}\n")
                .append("protected void loadColumns() {\n" + noRows + loadColumns + "}\n")
                .append("public boolean evaluate(int row, int secondRow) {\nturn++;\n" + evaluate + "}\n")
                .append(LOOP);
        closeClass("public");
        imports.addAll(List.of(RowErrors.class.getName(), RowException.class.getName()));
        String header = imports.stream().map(name -> "import " + name + ";\n").collect(Collectors.joining());
        Kernel kernel = GeneratedClasses.instantiate(header + classes, superclass, Kernel.class);
        kernel.start(constants);
        return kernel;
    }

    private static String guarded(String guard, List<String> steps) {
        return steps.stream().map(step -> guard + "{\n" + step + "}\n").collect(Collectors.joining());
    }

    private void addMember(String member) {
        members.append(member);
        if (++memberCount % MEMBERS_PER_CLASS == 0) {
            closeClass("public abstract");
        }
    }

    private void closeClass(String modifiers) {
        String name = name("CompiledExpressions");
        classes.append(modifiers + " class " + name + " extends " + superclass + " {\n")
                .append(members)
                .append("}\n");
        members.setLength(0);
        superclass = name;
    }
}
