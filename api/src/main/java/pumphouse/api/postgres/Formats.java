package pumphouse.api.postgres;

import java.util.ArrayList;
import java.util.List;

/** Which of a row of values are binary: a client gives no code, one for all, or one for each. */
record Formats(List<Boolean> codes) {
    static final Formats TEXT = new Formats(List.of());

    static Formats read(Message message) {
        List<Boolean> codes = new ArrayList<>();
        for (int left = message.count(); left > 0; left--) {
            int code = message.count();
            if (code > 1) {
                throw new PgException(PgException.PROTOCOL_VIOLATION, "There is no format " + code);
            }
            codes.add(code == 1);
        }
        return new Formats(codes);
    }

    void checkFits(int valueCount) {
        if (codes.size() > 1 && codes.size() != valueCount) {
            throw new PgException(
                    PgException.PROTOCOL_VIOLATION,
                    "There are " + codes.size() + " formats for " + valueCount + " values");
        }
    }

    boolean isBinary(int index) {
        return !codes.isEmpty() && codes.get(codes.size() == 1 ? 0 : index);
    }

    /** Sends a RowDescription, or NoData. */
    void describe(List<Attribute> columns, Wire wire) {
        if (columns.isEmpty()) {
            wire.begin('n').end();
            return;
        }
        checkFits(columns.size());
        wire.begin('T').count(columns.size());
        for (int index = 0; index < columns.size(); index++) {
            Attribute column = columns.get(index);
            wire.string(column.name()).integer(0).count(0);
            wire.integer(column.type().oid()).count(column.type().length()).integer(column.modifier());
            wire.count(isBinary(index) ? 1 : 0);
        }
        wire.end();
    }
}
