import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Prints the list of libraries, and then each licence and notice once, under the names of those that it applies to. Fails
 * if a library has no text. Takes the folder of the jars, that of Maven's profile {@code notices}, and copyrights.txt.
 */
public final class Notices {
    private static final Pattern LEGAL =
            Pattern.compile("(?i)(?!.*\\.class$)(.*/)?[^/]*(licen[cs]e|notice|copying)[^/]*(/[^/]+)?");
    /** A jar's own licence, and not that of some code which it includes. */
    private static final Pattern OWN_LICENCE = Pattern.compile("(?i)(META-INF/)?(licen[cs]e|copying)(\\.\\w+)?");
    /** A line of the list: licences and title, group, artifact, version. */
    private static final Pattern LIBRARY = Pattern.compile("(?m)^ +(\\(.*)\\(([\\w.-]+):([\\w.-]+):(\\S+) - .*\\)$");

    private final Map<String, List<String>> subjectsOfTexts = new LinkedHashMap<>();
    private final Set<String> jarsWithLicence = new HashSet<>();
    private final ZipFile commonTexts;

    private Notices(ZipFile commonTexts) {
        this.commonTexts = commonTexts;
    }

    public static void main(String[] arguments) throws IOException {
        String list = Files.readString(Path.of(arguments[1], "THIRD-PARTY.txt"));
        List<String[]> copyrights = Files.readAllLines(Path.of(arguments[2])).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(line -> line.split(" +", 3))
                .toList();
        try (ZipFile texts = new ZipFile(Path.of(arguments[1], "texts.jar").toFile());
                Stream<Path> files = Files.walk(Path.of(arguments[0]))) {
            Notices notices = new Notices(texts);
            for (Path jar : files.filter(file -> file.toString().endsWith(".jar")).sorted().toList()) {
                notices.collect(jar);
            }
            for (MatchResult library : LIBRARY.matcher(list).results().toList()) {
                notices.complete(library, copyrights);
            }
            notices.print(list);
        }
    }

    private void collect(Path jar) throws IOException {
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                if (!entry.isDirectory() && LEGAL.matcher(entry.getName()).matches()) {
                    add(read(zip, entry), jar.getFileName() + ": " + entry.getName());
                }
                if (OWN_LICENCE.matcher(entry.getName()).matches()) {
                    jarsWithLicence.add(jar.getFileName().toString());
                }
            }
        }
    }

    /** Adds what the library's jar leaves out. The Apache licence is the same for all, so it needs no copyright. */
    private void complete(MatchResult library, List<String[]> copyrights) throws IOException {
        String jar = library.group(3) + "-" + library.group(4) + ".jar";
        boolean covered = jarsWithLicence.contains(jar);
        if (!covered && library.group(1).contains("Apache")) {
            add(commonText("apache_v2"), jar);
            covered = true;
        }
        for (String[] copyright : copyrights) {
            if (copyright[0].equals(library.group(2))) {
                add(commonText(copyright[1]), jar + ": " + copyright[2]);
                covered = true;
            }
        }
        if (!covered) {
            throw new IOException("%s has no licence in it. Add %s to copyrights.txt.".formatted(jar, library.group(2)));
        }
    }

    /** Some are templates. Their line of copyright is left out, since each stands above the text with its jar. */
    private String commonText(String licence) throws IOException {
        String name = "META-INF/licenses/" + licence + "/license.txt";
        ZipEntry plain = commonTexts.getEntry(name);
        return read(commonTexts, plain != null ? plain : commonTexts.getEntry(name + ".ftl"))
                .replaceAll("Copyright \\(c\\) \\$\\{.*\\R+", "")
                .replace("${organizationName}", "copyright holder");
    }

    private void add(String text, String subject) {
        subjectsOfTexts.computeIfAbsent(text.strip(), same -> new ArrayList<>()).add(subject);
    }

    private void print(String list) {
        PrintStream out = new PrintStream(System.out, true, UTF_8);
        out.println("Pumphouse comes with these libraries, each under its own licence. The texts follow the list.");
        out.println(list);
        String rule = "=".repeat(80);
        subjectsOfTexts.forEach(
                (text, subjects) -> out.printf("%n%s%n%s%n%1$s%n%n%s%n", rule, String.join("\n", subjects), text));
    }

    private static String read(ZipFile zip, ZipEntry entry) throws IOException {
        return new String(zip.getInputStream(entry).readAllBytes(), UTF_8);
    }
}
