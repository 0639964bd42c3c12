package pumphouse.benchmarks;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import pumphouse.benchmarks.job.Answer;
import pumphouse.benchmarks.job.Job;
import pumphouse.benchmarks.job.Laps;
import pumphouse.benchmarks.job.Places;
import pumphouse.benchmarks.job.Task;
import pumphouse.rows.Batch;
import pumphouse.runtime.files.FileRun;
import pumphouse.runtime.files.Input;
import pumphouse.runtime.files.ReferenceRows;
import pumphouse.runtime.files.RunSettings;
import pumphouse.sql.Environment;
import pumphouse.sql.SqlCompiler;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.ReferenceTable;
import pumphouse.sql.text.SqlText;

/** Runs a job through the same compiler and file runner as {@code pumphouse run}. */
final class PumphouseRun {
    private PumphouseRun() {}

    static Answer run(Task job, Laps laps, int threads) throws IOException {
        Plan plan = SqlCompiler.compile(List.of(new SqlText(job.title(), job.pumphouseSql())), Environment.NONE);
        Map<String, Batch> references = new HashMap<>();
        for (ReferenceTable table : plan.references()) {
            Input places = Input.finished("places.csv", () -> new ByteArrayInputStream(Places.csv()));
            references.put(
                    table.name(), ReferenceRows.load(table, List.of(places)).rows());
        }
        int keyColumns = plan.tables().stream()
                .filter(table -> table.feed().equals(Job.RESULT))
                .mapToInt(table -> table.feedKey().size())
                .sum();
        Answer.Builder answer = new Answer.Builder(keyColumns);
        FileRun.Totals totals = FileRun.run(
                plan,
                Map.of(Job.SOURCE, List.of(Input.finished("events.jsonl", laps::open))),
                references,
                RunSettings.withThreads(threads),
                (stream, rows, rowtimes) -> {
                    if (stream.equals(Job.RESULT)) {
                        answer.addRows(rows);
                    }
                });
        if (totals.errors() > 0) {
            throw new IllegalStateException(totals.errors() + " rows went to error_stream");
        }
        return answer.build();
    }
}
