package pumphouse.engine.expression;

import java.util.LinkedHashMap;
import java.util.Map;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.SimpleCompiler;

/** Compiles kernels, and keeps the latest classes: pumps of one shape, partitions and restarts share theirs. */
final class KernelClasses {
    private static final int KEPT = 256;
    private static final Map<String, Class<? extends Kernel>> BY_SOURCE = new LinkedHashMap<>(16, 0.75f, true);

    private KernelClasses() {}

    static Kernel instantiate(String source, String className) {
        try {
            return load(source, className).getConstructor().newInstance();
        } catch (CompileException | ReflectiveOperationException error) {
            throw new IllegalStateException("cannot compile the code of an expression", error);
        }
    }

    private static synchronized Class<? extends Kernel> load(String source, String className)
            throws CompileException, ClassNotFoundException {
        Class<? extends Kernel> loaded = BY_SOURCE.get(source);
        if (loaded == null) {
            SimpleCompiler compiler = new SimpleCompiler();
            compiler.setParentClassLoader(Kernel.class.getClassLoader());
            compiler.cook(source);
            loaded = compiler.getClassLoader().loadClass(className).asSubclass(Kernel.class);
            BY_SOURCE.put(source, loaded);
            if (BY_SOURCE.size() > KEPT) {
                BY_SOURCE.remove(BY_SOURCE.keySet().iterator().next());
            }
        }
        return loaded;
    }
}
