package pumphouse.benchmarks.loop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShapeScannerTest {
    @Test
    void readsLinesOfOneShapeAndOfOthers() throws IOException {
        String lines = """
                {"a": 1, "note": "x", "on": true, "b": "2"}
                {"a": 30, "note": "longer than a word", "on": false, "b": "400"}
                {"a": 5, "note": "\\", \\"b\\": \\"9", "on": true, "b": "6"}
                {"a": -7, "note": "", "on": true, "b": "8"}
                {"b":9,"a":10}
                {"b":11,"a":12}
                """;
        byte[] bytes = Arrays.copyOf(lines.getBytes(StandardCharsets.UTF_8), lines.length() + 8);
        ShapeScanner scanner = new ShapeScanner("a", "b");
        List<String> read = new ArrayList<>();

        for (int at = 0; at < lines.length(); ) {
            at = scanner.read(bytes, at);
            read.add(Arrays.toString(scanner.values()));
        }

        assertThat(read).containsExactly("[1, 2]", "[30, 400]", "[5, 6]", "[-7, 8]", "[10, 9]", "[12, 11]");
    }
}
