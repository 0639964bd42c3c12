package pumphouse.runtime.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Flushable;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import pumphouse.engine.Output;
import pumphouse.rows.Batch;
import pumphouse.sql.Environment;
import pumphouse.sql.SqlCompiler;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.text.SqlText;

class PipeRunTest {
    private static final String COUNTS = """
            CREATE SOURCE s (a INTEGER) WITH (format = 'json');
            CREATE STREAM counts (n BIGINT);
            CREATE PUMP p AS INSERT INTO counts SELECT STREAM COUNT(*) FROM s GROUP BY FLOOR(s.ROWTIME TO MINUTE);
            """;

    /** The pipe is closed only once the count is flushed, so the end of the input cannot be what closed the window. */
    @Test
    @Timeout(60)
    void aWindowClosesAndIsFlushedWhileThePipeIsQuiet() throws IOException {
        Plan plan = SqlCompiler.compile(List.of(new SqlText("counts.sql", COUNTS)), Environment.NONE);
        PipedOutputStream writer = new PipedOutputStream();
        InputStream pipe = new PipedInputStream(writer);
        writer.write("{\"a\": 1}\n{\"a\": 2}\n".getBytes(StandardCharsets.UTF_8));
        AtomicLong clock = new AtomicLong(10_000);
        List<String> counts = new ArrayList<>();

        class Watcher implements Output, Flushable {
            private int seen;

            @Override
            public void accept(String stream, Batch rows, long[] rowtimes) {
                if (stream.equals("S")) {
                    seen += rows.size();
                } else {
                    counts.add(rows.column(0).get(0) + " at " + rowtimes[0]);
                }
            }

            @Override
            public void flush() throws IOException {
                if (!counts.isEmpty()) {
                    writer.close();
                } else if (seen == 2) {
                    clock.set(70_000);
                }
            }
        }
        RunSettings settings = new RunSettings(
                2, OptionalLong.empty(), 1, Set.of(), () -> Instant.ofEpochMilli(clock.get()), Preprocessors.NONE);
        FileRun.Totals totals = FileRun.run(
                plan, Map.of("S", List.of(new Input("pipe", true, () -> pipe))), Map.of(), settings, new Watcher());

        assertThat(counts).containsExactly("2 at 60000");
        assertThat(totals)
                .extracting(FileRun.Totals::records, FileRun.Totals::errors, FileRun.Totals::late)
                .containsExactly(2L, 0L, 0L);
    }
}
