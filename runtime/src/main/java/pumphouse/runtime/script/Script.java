package pumphouse.runtime.script;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import pumphouse.runtime.application.Application;
import pumphouse.sql.text.Span;
import pumphouse.sql.text.SqlText;

/** Cuts the text of a script into cases, and each case into its SQL and its directives. */
public final class Script {
    public static final String EXTENSION = ".sqltest";

    private static final Pattern DIRECTIVE = Pattern.compile("(?md)^!([a-zA-Z]+)(.*)(?:\\n[ \\t]+\\S.*)*+");

    private static final Pattern FENCED = Pattern.compile("(?ms)^```sqltest\\n(.*?)^```");

    private Script() {}

    /** The scripts at or below {@code path}, in the order of their names. */
    public static List<Path> findAll(Path path) throws IOException {
        try (Stream<Path> files = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
            return files.filter(file -> file.toString().endsWith(EXTENSION) && Files.isRegularFile(file))
                    .sorted()
                    .toList();
        }
    }

    public static List<ScriptCase> read(Path file) throws IOException {
        return parse(Application.readText(file), file.resolveSibling(""));
    }

    /** The cases of a script whose paths are relative to {@code folder}. */
    public static List<ScriptCase> parse(SqlText original, Path folder) {
        SqlText text = new SqlText(original.name(), original.content().replace("\r\n", "\n"));
        Section preamble = new Section("", new Span(text, 0, 0));
        List<Section> cases = new ArrayList<>();
        Section current = preamble;
        int position = 0;
        for (Matcher found = DIRECTIVE.matcher(text.content()); found.find(position); ) {
            current.sql.add(new Span(text, position, found.start()));
            if (found.group(1).equals("case")) {
                position = found.end(2);
                current = new Section(found.group(2).strip(), new Span(text, found.start(), position));
                cases.add(current);
            } else {
                position = found.end();
                current.directives.add(new Span(text, found.start(1), position));
            }
        }
        current.sql.add(new Span(text, position, text.content().length()));
        if (cases.isEmpty()) {
            cases.add(new Section("", preamble.heading));
        }
        return cases.stream().map(each -> each.after(preamble, folder)).toList();
    }

    /** The cases in the {@code sqltest} blocks of a Markdown page. */
    public static List<ScriptCase> parseBlocks(SqlText page, Path folder) {
        List<ScriptCase> cases = new ArrayList<>();
        for (Matcher block = FENCED.matcher(page.content()); block.find(); ) {
            String linesAbove = page.content().substring(0, block.start(1)).replaceAll("[^\\n]+", "");
            cases.addAll(parse(new SqlText(page.name(), linesAbove + block.group(1)), folder));
        }
        return cases;
    }

    /** The part of a script above its first case, or one case. */
    private static final class Section {
        final String name;
        final Span heading;
        final List<Span> sql = new ArrayList<>();
        final List<Span> directives = new ArrayList<>();

        Section(String name, Span heading) {
            this.name = name;
            this.heading = heading;
        }

        ScriptCase after(Section preamble, Path folder) {
            return new ScriptCase(
                    name,
                    heading,
                    folder,
                    Stream.concat(preamble.sql.stream(), sql.stream()).toList(),
                    Stream.concat(preamble.directives.stream(), directives.stream())
                            .toList());
        }
    }
}
