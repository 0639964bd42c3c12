package pumphouse.sql.planner;

import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import pumphouse.sql.expression.Functions;
import pumphouse.sql.expression.LogParsers;

/** Where a built-in function may be called. */
public enum FunctionKind {
    SCALAR,
    /** With GROUP BY, a window or OVER. */
    AGGREGATE,
    /** In {@code FROM TABLE(...)}. */
    TABLE;

    /** The kind of each function, by its name. */
    public static SortedMap<String, FunctionKind> ofAll() {
        SortedMap<String, FunctionKind> kinds = new TreeMap<>();
        Stream.of(Functions.names(), Calls.KEYWORD_FORMS.keySet(), LogParsers.NAMES)
                .forEach(names -> names.forEach(name -> kinds.put(name, SCALAR)));
        Aggregates.NAMES.forEach(name -> kinds.put(name, AGGREGATE));
        TableFunctions.NAMES.forEach(name -> kinds.put(name, TABLE));
        return kinds;
    }
}
