package pumphouse.connectors.folder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import pumphouse.connectors.Bench;

/** Gives each test an empty folder. */
abstract class WithInbox {
    @TempDir
    Path root;

    Inbox inbox;

    @BeforeEach
    void makeInbox() throws IOException {
        inbox = new Inbox(Files.createDirectory(root.resolve("inbox")), new Bench());
    }

    @AfterEach
    void closeInbox() throws IOException {
        inbox.close();
    }

    void readLines(String options) throws IOException {
        inbox.deploy("line VARCHAR", ", format = 'text'" + options);
    }

    static List<String> numbered(int from, int to) {
        return IntStream.range(from, to).mapToObj(number -> "line " + number).toList();
    }

    static String lines(List<String> lines) {
        return lines.stream().map(line -> line + "\n").collect(Collectors.joining());
    }
}
