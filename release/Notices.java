import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Prints each licence and notice that the jars below a folder hold, once, under the names of those that hold it. */
public final class Notices {
    private static final Pattern LEGAL =
            Pattern.compile("(?i)(?!.*\\.class$)(.*/)?[^/]*(licen[cs]e|notice|copying)[^/]*(/[^/]+)?");

    public static void main(String[] arguments) throws IOException {
        Map<String, List<String>> holders = new LinkedHashMap<>();
        try (Stream<Path> files = Files.walk(Path.of(arguments[0]))) {
            for (Path jar : files.filter(file -> file.toString().endsWith(".jar")).sorted().toList()) {
                collect(jar, holders);
            }
        }
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        String rule = "=".repeat(80);
        holders.forEach((text, names) -> out.printf("%n%s%n%s%n%1$s%n%n%s%n", rule, String.join("\n", names), text));
    }

    private static void collect(Path jar, Map<String, List<String>> holders) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (!entry.isDirectory() && LEGAL.matcher(entry.getName()).matches()) {
                    String text = new String(zip.getInputStream(entry).readAllBytes(), StandardCharsets.UTF_8);
                    holders.computeIfAbsent(text.strip(), same -> new ArrayList<>())
                            .add(jar.getFileName() + ": " + entry.getName());
                }
            }
        }
    }
}
