package pumphouse.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** One run of the command, in process, and all that it wrote. */
record Invocation(int status, String out, String err) {
    static final Path ROOT = Path.of(System.getProperty("pumphouse.root"));

    static Invocation of(Object... arguments) {
        return withInput("", arguments);
    }

    static Invocation withInput(String input, Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal terminal = Terminal.of(new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)), out, err);
        int status = Pumphouse.execute(
                terminal, Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new));
        return new Invocation(status, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    static Path example(String name) {
        return ROOT.resolve("examples").resolve(name);
    }

    Invocation exits(int expected) {
        assertThat(status).as(err).isEqualTo(expected);
        assertThat(err).doesNotContain("Exception");
        return this;
    }

    Invocation tells(String... parts) {
        assertThat(err).contains(parts);
        return this;
    }

    Invocation prints(String... lines) {
        assertThat(out.lines()).as(err).containsExactly(lines);
        return this;
    }

    /** The JSON lines of a clean run. */
    List<JsonNode> rows() throws IOException {
        exits(0);
        return new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(out)
                .readAll();
    }
}
