package pumphouse.formats;

import java.util.LinkedHashMap;
import java.util.Map;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.SimpleCompiler;

/** Compiles generated Java, and keeps the latest classes: users of one source share theirs, and the JIT's work on it. */
public final class GeneratedClasses {
    private static final int KEPT = 256;
    private static final Map<String, Class<?>> BY_SOURCE = new LinkedHashMap<>(16, 0.75f, true);

    private GeneratedClasses() {}

    /** An instance of the class of that name in {@code source}, which may use whatever is public where {@code base} is. */
    public static <T> T instantiate(String source, String className, Class<T> base) {
        try {
            return base.cast(load(source, className, base).getConstructor().newInstance());
        } catch (CompileException | ReflectiveOperationException error) {
            throw new IllegalStateException("cannot compile the generated class " + className, error);
        }
    }

    private static synchronized Class<?> load(String source, String className, Class<?> base)
            throws CompileException, ClassNotFoundException {
        Class<?> loaded = BY_SOURCE.get(source);
        if (loaded == null) {
            SimpleCompiler compiler = new SimpleCompiler();
            compiler.setParentClassLoader(base.getClassLoader());
            compiler.cook(source);
            loaded = compiler.getClassLoader().loadClass(className);
            BY_SOURCE.put(source, loaded);
            if (BY_SOURCE.size() > KEPT) {
                BY_SOURCE.remove(BY_SOURCE.keySet().iterator().next());
            }
        }
        return loaded;
    }
}
