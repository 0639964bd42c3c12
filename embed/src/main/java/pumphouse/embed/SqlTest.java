package pumphouse.embed;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import pumphouse.runtime.script.Script;
import pumphouse.runtime.script.ScriptCase;
import pumphouse.runtime.script.ScriptFailure;
import pumphouse.sql.text.SqlException;

/**
 * One case of a {@code .sqltest} script, for any test framework to run. With JUnit:
 *
 * <pre>{@code
 * @TestFactory
 * Stream<DynamicTest> sql() throws IOException {
 *     return DynamicTest.stream(SqlTest.allIn(Path.of("src/test/sql")), SqlTest::name, SqlTest::run);
 * }
 * }</pre>
 */
public final class SqlTest {
    private final ScriptCase script;

    private SqlTest(ScriptCase script) {
        this.script = script;
    }

    /**
     * The cases of a script, or of all those below a folder.
     *
     * @throws IOException if there is none, so that a wrong path does not pass
     */
    public static Stream<SqlTest> allIn(Path path) throws IOException {
        List<ScriptCase> cases = new ArrayList<>();
        for (Path file : Script.findAll(path)) {
            cases.addAll(Script.read(file));
        }
        if (cases.isEmpty()) {
            throw new IOException("There is no " + Script.EXTENSION + " file at " + path + ".");
        }
        return cases.stream().map(SqlTest::new);
    }

    /** The script's file, and the case's name. */
    public String name() {
        return script.title();
    }

    /** Throws {@link AssertionError}, with the place in the script, if the case fails. */
    public void run() throws IOException {
        try {
            script.run(List.of());
        } catch (ScriptFailure | SqlException failure) {
            throw new AssertionError(failure.getMessage(), failure);
        }
    }
}
