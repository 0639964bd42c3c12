package pumphouse.sql.plan;

import java.util.List;

/**
 * A destination for the rows of {@code stream}.
 *
 * @param spellings the names of the stream's columns as they were typed, before any was folded
 * @param key for the changes of a table or a view, the columns that say which of its rows has changed; otherwise none
 */
public record Sink(String name, String stream, List<String> spellings, List<Integer> key, Options options) {
    public Sink {
        spellings = List.copyOf(spellings);
        key = List.copyOf(key);
    }
}
