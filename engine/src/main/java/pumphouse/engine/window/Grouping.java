package pumphouse.engine.window;

import java.util.List;
import pumphouse.rows.Schema;
import pumphouse.sql.plan.Aggregate;

/** What a window computes for each key: the columns of {@code input} that form the key, and the aggregates. */
public record Grouping(Schema input, List<Integer> keys, List<Aggregate> aggregates) {}
