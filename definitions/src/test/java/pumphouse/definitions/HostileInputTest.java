package pumphouse.definitions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import pumphouse.sql.text.Diagnostic;
import pumphouse.sql.text.SqlException;

class HostileInputTest extends ProjectTest {
    private static final List<String> PIECES = List.of(
            "{",
            "}",
            "[",
            "]",
            ":",
            ",",
            "\"",
            "'",
            "\n",
            "\r",
            "  ",
            "\t",
            "- ",
            "|",
            ">",
            "#",
            "&a ",
            "*a",
            "<<: ",
            "? ",
            "%",
            "!",
            "!!",
            "!Ref ",
            "!Sub ",
            "!If ",
            "${",
            "${file(stack)}",
            "${self:}",
            "\\",
            "\\u",
            "\\U",
            "\\UFFFFFFFF",
            "\\x",
            "~",
            "null",
            "---\n",
            "\0",
            "\u2028",
            "\uD83D\uDE00",
            "99999999999");

    @ParameterizedTest
    @MethodSource("pumphouse.definitions.Project#samples")
    void aDamagedDefinitionGivesApplicationsOrALocatedError(String sample) {
        Random random = new Random(sample.hashCode());
        String original = Project.sample(sample);
        int refused = 0;
        int rounds = Integer.getInteger("fuzz.rounds", 400);
        for (int round = 0; round < rounds; round++) {
            String damaged = damage(original, random);
            try {
                for (ImportedApplication application : Definitions.read(project.write("stack", damaged), Map.of())) {
                    application.warnings().forEach(HostileInputTest::assertLocated);
                }
            } catch (SqlException e) {
                assertLocated(e.diagnostic());
                refused++;
            } catch (RuntimeException e) {
                throw new AssertionError(damaged, e);
            }
        }
        assertThat(refused).isStrictlyBetween(0, rounds);
    }

    private static void assertLocated(Diagnostic diagnostic) {
        assertThat(diagnostic.render()).matches("(?sd).*stack.*:\\d+:\\d+: [A-Z_]+: .+\\^\n  hint: .+");
    }

    private static String damage(String original, Random random) {
        StringBuilder text = new StringBuilder(original);
        for (int edits = 1 + random.nextInt(2); edits > 0 && !text.isEmpty(); edits--) {
            int start = random.nextInt(text.length());
            int end = Math.min(text.length(), start + random.nextInt(30));
            switch (random.nextInt(6)) {
                case 0 -> text.setLength(start);
                case 1 -> text.delete(start, end);
                case 2 -> text.insert(random.nextInt(text.length()), text.substring(start, end));
                default -> text.insert(start, PIECES.get(random.nextInt(PIECES.size())));
            }
        }
        // An edit may have cut a character in two, which no file can hold.
        return new String(text.toString().getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"a\": ", "a: "})
    void deepNestingIsRefused(String opening) {
        assertThat(project.error(opening + "[".repeat(100_000))).contains("nested more than 500 levels");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 10_000})
    void aliasesCannotExpandWithoutEnd(int length) {
        StringBuilder template = new StringBuilder("a0: &a0 '" + "x".repeat(length) + "'\n");
        for (int level = 1; level <= 12; level++) {
            template.append(
                    "a" + level + ": &a" + level + " !Join ['', [" + ("*a" + (level - 1) + ",").repeat(9) + "]]\n");
        }

        assertThat(project.error(template + Project.withCode("*a12"))).contains("LIMIT_EXCEEDED");
    }

    @Test
    void aHugeFileIsRefused() {
        assertThat(project.error(" ".repeat(3 << 20))).contains("stack is larger than 2 MB");
    }

    @Test
    void aFileThatIsNotUtf8IsNamed() throws IOException {
        Path file = Files.writeString(project.folder().resolve("stack"), "{}", StandardCharsets.UTF_16);

        assertThatThrownBy(() -> Definitions.read(file, Map.of())).hasMessageContaining("stack is not UTF-8 text");
    }
}
