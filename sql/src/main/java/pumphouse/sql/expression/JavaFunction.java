package pumphouse.sql.expression;

import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.JavaValues;
import pumphouse.rows.RowException;
import pumphouse.rows.SqlType;
import pumphouse.sql.FunctionLibrary;

/** One method of a {@link FunctionLibrary}. */
public final class JavaFunction {
    private static final Map<Class<?>, SqlType> TYPES = Map.of(
            Boolean.class, SqlType.BOOLEAN,
            Integer.class, SqlType.INTEGER,
            Long.class, SqlType.BIGINT,
            Double.class, SqlType.DOUBLE,
            String.class, SqlType.VARCHAR,
            byte[].class, SqlType.VARBINARY,
            Instant.class, SqlType.TIMESTAMP);

    private static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");
    private static final Instant END = Instant.parse("+10000-01-01T00:00:00Z");

    /** Found only once SQL calls a name that is not built in, since searching the class path delays a start. */
    private static @Nullable Map<String, JavaFunction> all;

    private final String name;
    private final FunctionLibrary library;
    private final Method method;
    private final List<SqlType> parameters;
    private final SqlType result;

    private JavaFunction(FunctionLibrary library, Method method) {
        this.library = library;
        this.method = method;
        name = method.getName().replaceAll("(?<=[a-z0-9])(?=[A-Z])", "_").toUpperCase(Locale.ROOT);
        parameters = Stream.of(method.getParameterTypes()).map(this::typeOf).toList();
        result = typeOf(method.getReturnType());
    }

    /**
     * Those on the class path, by name.
     *
     * @throws ExpressionException if a library cannot be used
     */
    public static synchronized Map<String, JavaFunction> all() {
        if (all == null) {
            try {
                all = of(ServiceLoader.load(FunctionLibrary.class, FunctionLibrary.class.getClassLoader()));
            } catch (ServiceConfigurationError broken) {
                throw ExpressionException.invalid(
                        "A library of Java functions cannot be loaded: " + broken.getMessage(),
                        "It must be a public class with a public constructor.");
            }
        }
        return all;
    }

    static Map<String, JavaFunction> of(Iterable<FunctionLibrary> libraries) {
        Map<String, JavaFunction> functions = new TreeMap<>();
        for (FunctionLibrary library : libraries) {
            for (Method method : library.getClass().getDeclaredMethods()) {
                if (Modifier.isPublic(method.getModifiers()) && !method.isSynthetic()) {
                    JavaFunction function = new JavaFunction(library, method);
                    if (functions.put(function.name, function) != null
                            || Functions.names().contains(function.name)) {
                        throw ExpressionException.invalid(
                                "There is another function called " + function.name + " than " + function,
                                "Give the method a name of its own.");
                    }
                }
            }
        }
        return Collections.unmodifiableMap(functions);
    }

    public Expression call(List<Expression> arguments) {
        Functions.checkCount(name, arguments, parameters.size(), parameters.size());
        List<Expression> operands = new ArrayList<>(List.of(Expression.Literal.of(name)));
        for (int index = 0; index < arguments.size(); index++) {
            SqlType type = parameters.get(index);
            operands.add(Casts.cast(parameterOf(type).accept(name, arguments.get(index)), type));
        }
        return new Expression.Call(Operation.JAVA_FUNCTION, operands, result);
    }

    /** Takes and gives values in the form of {@link pumphouse.rows.Column#get}. It may overwrite {@code stored}. */
    public @Nullable Object apply(Object[] stored) {
        for (int index = 0; index < stored.length; index++) {
            stored[index] = JavaValues.of(parameters.get(index), stored[index]);
        }
        try {
            return stored(method.invoke(library, stored));
        } catch (InvocationTargetException failed) {
            // Neither of these is the row's fault, so the application waits rather than reject every row.
            if (failed.getCause() instanceof OutOfMemoryError fatal) {
                throw fatal;
            }
            if (failed.getCause() instanceof LinkageError broken) {
                throw new IllegalStateException(name + " cannot run: " + broken, broken);
            }
            throw new RowException(RowException.Kind.INVALID_ARGUMENT, name + " failed: " + failed.getCause());
        } catch (IllegalAccessException hidden) {
            throw new IllegalStateException("cannot call " + this, hidden);
        }
    }

    /** The word in what {@link #apply} gave, or any word for a NULL. */
    public static long word(@Nullable Object stored) {
        return stored == null ? 0 : (Long) stored;
    }

    @Override
    public String toString() {
        return method.getDeclaringClass().getName() + "." + method.getName();
    }

    private @Nullable Object stored(@Nullable Object value) {
        if (value instanceof Boolean truth) {
            return truth ? 1L : 0L;
        } else if (value instanceof Integer whole) {
            return whole.longValue();
        } else if (value instanceof Double number) {
            requireFit(Double.isFinite(number), number);
            return Double.doubleToRawLongBits(number);
        } else if (value instanceof Instant time) {
            requireFit(!time.isBefore(EARLIEST) && time.isBefore(END), time);
            return time.toEpochMilli();
        }
        return value instanceof byte[] bytes ? bytes.clone() : value;
    }

    private void requireFit(boolean fits, Object value) {
        if (!fits) {
            throw new RowException(
                    RowException.Kind.OVERFLOW, name + " gave " + value + ", which does not fit " + result);
        }
    }

    private SqlType typeOf(Class<?> javaType) {
        SqlType type = TYPES.get(MethodType.methodType(javaType).wrap().returnType());
        if (type == null) {
            throw ExpressionException.invalid(
                    "The Java function " + this + " has the type " + javaType.getSimpleName(),
                    "Use boolean, int, long, double, String, byte[] or Instant, or do not make the method public.");
        }
        return type;
    }

    private static Parameter parameterOf(SqlType type) {
        return switch (type.kind()) {
            case BOOLEAN -> Parameter.BOOLEAN;
            case DOUBLE -> Parameter.NUMBER;
            case VARCHAR -> Parameter.TEXT;
            case VARBINARY -> Parameter.BYTES;
            case TIMESTAMP -> Parameter.TIMESTAMP;
            default -> Parameter.WHOLE;
        };
    }
}
