package pumphouse.sql.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.Field;
import pumphouse.rows.SqlType;
import pumphouse.sql.text.Located;

/**
 * One value to take from each record.
 *
 * @param spelling the name as it was typed, before folding, which is what to look for in a record
 * @param path where the value is, if not under its name
 * @param discovered whether the type was found in a sample rather than declared
 * @param otherTypes what else the sample allows a discovered field to be, the likeliest first
 */
public record RecordField(
        Field field, Located spelling, @Nullable Located path, boolean discovered, List<SqlType> otherTypes) {
    public RecordField(Field field, Located spelling, @Nullable Located path, boolean discovered) {
        this(field, spelling, path, discovered, List.of());
    }
}
