package pumphouse.embed;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

class SqlTestTest {
    @TestFactory
    Stream<DynamicTest> javaFunctions() throws IOException {
        return DynamicTest.stream(SqlTest.allIn(Path.of("src/test/sql")), SqlTest::name, SqlTest::run);
    }

    @Test
    void aWrongCaseFailsAndSoDoesAFolderWithNoScript(@TempDir Path folder) throws IOException {
        assertThatThrownBy(() -> SqlTest.allIn(folder)).hasMessageContaining("no .sqltest file");
        Files.writeString(folder.resolve("sum.sqltest"), "!eval\n  1 + 1 => 3\n");
        assertThatThrownBy(SqlTest.allIn(folder).findFirst().orElseThrow()::run)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("sum.sqltest:2");
    }
}
