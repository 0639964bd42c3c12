package pumphouse.engine.expression.library;

import org.jspecify.annotations.Nullable;

/** The line that a log parser has just split. It is valid until that parser's next line. */
public interface LogFields {
    /** The field at an index from 0; null if the line lacks it. */
    @Nullable
    String field(int index);
}
