package pumphouse.runtime.application;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.definitions.DeclaredStream;
import pumphouse.definitions.Definitions;
import pumphouse.sql.Names;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.ErrorCode;
import pumphouse.sql.text.Located;
import pumphouse.sql.text.SqlException;
import pumphouse.sql.text.SqlText;

/**
 * The SQL of one application.
 *
 * @param folder what the paths in its options are relative to
 * @param warnings what translating an AWS definition had to say
 * @param streams those that its template creates
 * @param dashboard the {@code dashboard.json} in its folder, if it is that folder or the file that has the folder's name
 */
public record Application(
        String name,
        Path folder,
        List<SqlText> texts,
        List<Diagnostic> warnings,
        List<DeclaredStream> streams,
        @Nullable SqlText dashboard) {
    private static final long MAX_SQL_BYTES = 16 << 20;
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");

    public Application {
        texts = List.copyOf(texts);
        warnings = List.copyOf(warnings);
        streams = List.copyOf(streams);
    }

    public Application(String name, Path folder, List<SqlText> texts, List<Diagnostic> warnings) {
        this(name, folder, texts, warnings, List.of(), null);
    }

    /** The application in a {@code .sql} file or a folder of them, or those that an AWS definition holds. */
    public static List<Application> readAll(Path path, Map<String, String> parameters) throws IOException {
        if (Files.isDirectory(path)) {
            return List.of(
                    new Application(path.toString(), path, readFolder(path), List.of(), List.of(), dashboardIn(path)));
        }
        if (!Files.exists(path)) {
            throw new UsageException("There is no application at " + path + ": no such file or folder.");
        }
        Path folder = path.resolveSibling("");
        if (Definitions.looksLikeDefinition(path)) {
            return Definitions.read(path, parameters).stream()
                    .map(each ->
                            new Application(each.name(), folder, each.texts(), each.warnings(), each.streams(), null))
                    .toList();
        }
        boolean isMain = path.endsWith(folder.toAbsolutePath().normalize().getFileName() + ".sql");
        return List.of(new Application(
                path.toString(),
                folder,
                List.of(readText(path)),
                List.of(),
                List.of(),
                isMain ? dashboardIn(folder) : null));
    }

    /** The application called {@code name}, or with no name the only one. */
    public static <T> T choose(List<T> all, Function<T, String> nameOf, @Nullable String name) {
        List<String> names = all.stream().map(nameOf).toList();
        if (name == null && all.size() > 1) {
            throw new UsageException("The definition holds several applications. Name one with --application: %s."
                    .formatted(String.join(", ", names)));
        }
        String chosen = name == null
                ? names.get(0)
                : Names.match(name, names).orElseThrow(() -> UsageException.unknown("application", name, names));
        return all.get(names.indexOf(chosen));
    }

    /** A UTF-8 file of SQL, without its byte-order mark. */
    public static SqlText readText(Path file) throws IOException {
        if (Files.size(file) > MAX_SQL_BYTES) {
            throw new IOException(file + " is over 16 MB, which is too large for SQL");
        }
        try {
            String content = Files.readString(file);
            return new SqlText(file.toString(), content.startsWith("\uFEFF") ? content.substring(1) : content);
        } catch (CharacterCodingException e) {
            throw new IOException(file + " is not UTF-8 text: save it as UTF-8", e);
        }
    }

    /** The file that a {@code path} option names, with each {@code ${NAME}} taken from the environment. */
    public Path resolve(Located path) {
        return folder.resolve(VARIABLE.matcher(path.value()).replaceAll(variable -> {
            String value = System.getenv(variable.group(1));
            if (value == null) {
                throw new SqlException(
                        ErrorCode.INVALID_OPTION,
                        path.span(),
                        "The environment variable " + variable.group(1) + " is not set",
                        "Set it, or write the path in full.");
            }
            return Matcher.quoteReplacement(value);
        }));
    }

    private static @Nullable SqlText dashboardIn(Path folder) throws IOException {
        Path file = folder.resolve("dashboard.json");
        return Files.isRegularFile(file) ? readText(file) : null;
    }

    private static List<SqlText> readFolder(Path folder) throws IOException {
        List<SqlText> texts = new ArrayList<>();
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path file : entries.sorted().toList()) {
                String name = file.getFileName().toString().toLowerCase(Locale.ROOT);
                if (name.endsWith(".sql") && !name.startsWith(".") && Files.isRegularFile(file)) {
                    texts.add(readText(file));
                }
            }
        }
        if (texts.isEmpty()) {
            throw new UsageException("The folder " + folder + " holds no .sql file. Name the application's file.");
        }
        return texts;
    }
}
