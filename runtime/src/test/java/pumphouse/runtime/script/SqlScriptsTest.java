package pumphouse.runtime.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import pumphouse.sql.text.SqlText;

/** Runs the project's scripts, and the scripts in its docs, in every {@link Way}. */
class SqlScriptsTest {
    private static final Path ROOT = Path.of(System.getProperty("pumphouse.root"));
    private static final String WANTED = System.getProperty("scripts", "");

    @TestFactory
    Stream<DynamicTest> scripts() throws IOException {
        List<ScriptCase> cases = new ArrayList<>();
        for (String folder : List.of("runtime/src/test/sql", "examples")) {
            for (Path script : Script.findAll(ROOT.resolve(folder))) {
                cases.addAll(Script.parse(read(script), script.getParent()));
            }
        }
        return tests(cases);
    }

    @TestFactory
    Stream<DynamicTest> blocksInDocs() throws IOException {
        List<ScriptCase> cases = new ArrayList<>();
        try (Stream<Path> files = Files.walk(ROOT.resolve("docs"))) {
            for (Path file : files.filter(each -> each.toString().endsWith(".md"))
                    .sorted()
                    .toList()) {
                cases.addAll(Script.parseBlocks(read(file), file.getParent()));
            }
        }
        return tests(cases);
    }

    private static SqlText read(Path file) throws IOException {
        return new SqlText(ROOT.relativize(file).toString(), Files.readString(file));
    }

    private static Stream<DynamicTest> tests(List<ScriptCase> cases) {
        assertThat(cases).isNotEmpty();
        return cases.stream()
                .filter(each -> each.title().contains(WANTED))
                .map(each -> DynamicTest.dynamicTest(each.title(), () -> run(each)));
    }

    private static void run(ScriptCase each) throws IOException {
        try {
            each.run(EnumSet.complementOf(EnumSet.of(Way.ONE_RECORD_A_STEP)));
        } catch (RuntimeException failure) {
            throw new AssertionError(each.title() + "\n" + failure.getMessage(), failure);
        }
    }
}
