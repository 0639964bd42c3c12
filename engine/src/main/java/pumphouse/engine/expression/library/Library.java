package pumphouse.engine.expression.library;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import pumphouse.rows.RowException;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.sql.expression.Expression.Call;
import pumphouse.sql.expression.Operation;

/**
 * Finds the method that computes a call.
 *
 * <p>It is the public method with the operation's name in camel case whose parameters are the Java types of the
 * arguments, perhaps followed by a {@link CallContext}. Where the first argument is a datetime or an interval, a name that
 * ends in {@code Time} is preferred. A method that is not static gets an object of its own for each place that calls it,
 * in which to keep a compiled pattern or a buffer.
 */
public final class Library {
    private static final List<Class<?>> CLASSES = List.of(
            AccessLogParser.class,
            Arithmetic.class,
            BinaryFunctions.class,
            Conversions.class,
            DatePatternFunctions.class,
            DelimitedLogParser.class,
            GeoFunctions.class,
            JsonFunctions.class,
            MathFunctions.class,
            PatternFunctions.class,
            RedshiftFunctions.class,
            Rounding.class,
            TextFunctions.class,
            TextSlices.class,
            TimeFunctions.class);
    private static final Map<Key, Method> METHODS = new HashMap<>();

    private record Key(String name, List<Class<?>> parameters) {}

    static {
        for (Class<?> library : CLASSES) {
            for (Method method : library.getDeclaredMethods()) {
                if (Modifier.isPublic(method.getModifiers())) {
                    List<Class<?>> parameters = new ArrayList<>(List.of(method.getParameterTypes()));
                    parameters.remove(CallContext.class);
                    METHODS.put(new Key(method.getName().toUpperCase(Locale.ROOT), parameters), method);
                }
            }
        }
    }

    private Library() {}

    public static Method find(Call call, List<Class<?>> argumentTypes) {
        boolean cast = call.operation() == Operation.CAST || call.operation() == Operation.CHECKED_CAST;
        String name =
                cast ? "TO" + family(call.type()) : call.operation().name().replace("_", "");
        TypeKind first = argumentTypes.isEmpty()
                ? TypeKind.NULL
                : call.arguments().get(0).type().kind();
        Method method =
                first.isDatetime() || first.isInterval() ? METHODS.get(new Key(name + "TIME", argumentTypes)) : null;
        return method != null
                ? method
                : requireNonNull(METHODS.get(new Key(name, argumentTypes)), () -> "no method for " + call);
    }

    public static Object instanceFor(Method method) {
        try {
            return method.getDeclaringClass().getConstructor().newInstance();
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException("cannot make an object for " + method, error);
        }
    }

    /** The check of a NOT NULL column. */
    public static void requireValue(boolean isNull, String column) {
        if (isNull) {
            throw new RowException(
                    RowException.Kind.NOT_NULL, "Column " + column + " is NOT NULL, but its value is NULL");
        }
    }

    private static String family(SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN -> "BOOLEAN";
            case REAL, DOUBLE -> "FLOATING";
            case CHAR, VARCHAR -> "TEXT";
            case BINARY, VARBINARY -> "BINARY";
            case DATE, TIME, TIMESTAMP -> "DATETIME";
            case DAY_TIME_INTERVAL, YEAR_MONTH_INTERVAL -> "INTERVAL";
            default -> "EXACT";
        };
    }
}
