package pumphouse.sql.plan;

import java.util.List;

/**
 * A destination for the rows of {@code stream}.
 *
 * @param spellings the names of the stream's columns as they were typed, before any was folded
 */
public record Sink(String name, String stream, List<String> spellings, Options options) {
    public Sink {
        spellings = List.copyOf(spellings);
    }
}
