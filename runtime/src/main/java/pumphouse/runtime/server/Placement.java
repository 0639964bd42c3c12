package pumphouse.runtime.server;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import pumphouse.sql.plan.Plan;
import pumphouse.sql.plan.Table;
import pumphouse.store.Layout;

/**
 * Where the store keeps one table of an application. It passes from generation to generation for as long as the rows do.
 *
 * @param storage as in {@link Layout}, and so is {@code slots}
 * @param columns for each column of the feed, what must not change if a table is to keep its rows
 * @param since for each durable stream that its rows come from, the position after which they do
 * @param filled whether its first rows came from the deploy, rather than through the log
 */
public record Placement(
        String table,
        String storage,
        List<Integer> slots,
        List<String> columns,
        Map<String, Long> since,
        long retention,
        boolean filled) {
    public Layout in(Plan plan) {
        Table definition = plan.tables().stream()
                .filter(each -> each.name().equals(table))
                .findFirst()
                .orElseThrow();
        return new Layout(definition, requireNonNull(plan.streamSchemas().get(definition.feed())), storage, slots);
    }
}
