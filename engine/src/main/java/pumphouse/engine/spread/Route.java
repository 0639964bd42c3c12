package pumphouse.engine.spread;

import java.util.Arrays;
import java.util.List;
import pumphouse.engine.state.KeyHashes;
import pumphouse.rows.Batch;
import pumphouse.rows.Field;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.WordColumn;

/** How the rows of a stream are shared among the tasks of a stage. */
record Route(Kind kind, List<Integer> keys) {
    static final Route ANY = new Route(Kind.ANY, List.of());
    static final Route ONE = new Route(Kind.ONE, List.of());
    static final Route BY_CAUSE = new Route(Kind.BY_CAUSE, List.of());
    static final Route NAMED = new Route(Kind.NAMED, List.of());

    /** What stands for a key where rows go by their cause: the first column of their rank. */
    static final Schema RUN = Schema.of(new Field("RUN", SqlType.BIGINT));

    enum Kind {
        /** They stay wherever they are. */
        ANY,
        /** All go to the first task, which owns key group 0. */
        ONE,
        BY_KEY,
        /** They have no key, and need none: rows that arrived together go together. */
        BY_CAUSE,
        /** Each names its key group, in its first column. */
        NAMED
    }

    static Route by(List<Integer> keys) {
        return keys.isEmpty() ? ONE : new Route(Kind.BY_KEY, keys);
    }

    /** The key group of each row. */
    int[] keyGroupsOf(Schema schema, RankedRows rows) {
        int[] groups = new int[rows.size()];
        if (kind == Kind.NAMED) {
            long[] named = rows.rows().words(0).values();
            Arrays.setAll(groups, row -> (int) named[row]);
        } else if (kind != Kind.ONE) {
            long[] hashes = kind == Kind.BY_KEY
                    ? KeyHashes.of(schema.select(keys), rows.rows().select(keys))
                    : KeyHashes.of(RUN, new Batch(rows.size(), List.of(new WordColumn(rows.ranks()[0]))));
            Arrays.setAll(groups, row -> KeyHashes.keyGroupOf(hashes[row]));
        }
        return groups;
    }
}
