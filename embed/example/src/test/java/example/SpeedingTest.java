package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import pumphouse.embed.Application;
import pumphouse.embed.SqlTest;

class SpeedingTest {
    @TestFactory
    Stream<DynamicTest> scripts() throws IOException {
        return DynamicTest.stream(SqlTest.allIn(Path.of("src/test/sql")), SqlTest::name, SqlTest::run);
    }

    @Test
    void anAlertFiresAndResolves() throws IOException {
        List<Object> states = new ArrayList<>();
        Application application = Application.fromPath(Path.of("src/main/sql"))
                .on("speeding", row -> states.add(row.get("state")))
                .start();

        application.put("readings", "{\"car\": \"A\", \"mph\": 90}", "{\"car\": \"A\", \"mph\": 60}");

        assertEquals(List.of("firing", "resolved"), states);
    }
}
