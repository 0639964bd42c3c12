package pumphouse.flink;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;

/** Turns a class path into jars, which are all that Flink sends to its TaskManagers. */
final class JobJars {
    private JobJars() {}

    /**
     * Their URIs, in order. An entry is a jar, a folder of classes or {@code folder/*}, and one that names nothing is
     * passed over, as Java does. A folder is packed into a file that lasts until this process ends.
     */
    static List<String> of(String classPath) throws IOException {
        List<Path> jars = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            Path path = Path.of(entry).toAbsolutePath();
            if (path.endsWith("*")) {
                jars.addAll(jarsIn(path.resolveSibling("")));
            } else if (Files.isRegularFile(path)) {
                jars.add(path);
            } else if (!entry.isEmpty() && Files.isDirectory(path)) {
                jars.add(pack(path));
            }
        }
        return jars.stream().map(jar -> jar.toUri().toString()).toList();
    }

    private static List<Path> jarsIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
            return files.filter(file ->
                            file.toString().endsWith(".jar") || file.toString().endsWith(".JAR"))
                    .sorted()
                    .toList();
        }
    }

    private static Path pack(Path folder) throws IOException {
        Path jar = Files.createTempFile("pumphouse-functions", ".jar");
        jar.toFile().deleteOnExit();
        try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS);
                JarOutputStream output = new JarOutputStream(Files.newOutputStream(jar))) {
            for (Path file : files.filter(Files::isRegularFile)
                    .filter(file -> !file.equals(jar))
                    .toList()) {
                output.putNextEntry(new JarEntry(folder.relativize(file).toString()));
                Files.copy(file, output);
            }
        }
        return jar;
    }
}
