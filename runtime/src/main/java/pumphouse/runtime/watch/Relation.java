package pumphouse.runtime.watch;

import java.util.ArrayList;
import java.util.List;
import pumphouse.rows.Schema;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.StreamDefinition;

/** Something with columns that an application's SQL can name. */
public record Relation(String name, Kind kind, Schema schema) {
    /** Sources first, then reference tables, streams in the order of their flow, and {@code error_stream}. */
    public static List<Relation> allOf(Plan plan) {
        List<Relation> all = new ArrayList<>();
        plan.sources().forEach(source -> all.add(new Relation(source.name(), Kind.SOURCE, source.schema())));
        plan.references()
                .forEach(table -> all.add(new Relation(
                        table.name(), Kind.REFERENCE, table.layout().schema())));
        plan.streams().forEach(stream -> all.add(of(stream, plan)));
        all.add(new Relation(Plan.ERROR_STREAM, Kind.ERRORS, Plan.ERROR_SCHEMA));
        return all;
    }

    /** The feed of a table or a view stands for that. */
    static Relation of(StreamDefinition stream, Plan plan) {
        Kind kind = Kind.of(stream, plan);
        return plan.tableFedBy(stream.name())
                .map(table -> new Relation(table.name(), kind, table.schema()))
                .orElse(new Relation(stream.name(), kind, stream.schema()));
    }
}
