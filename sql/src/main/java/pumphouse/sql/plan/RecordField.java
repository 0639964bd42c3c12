package pumphouse.sql.plan;

import org.jspecify.annotations.Nullable;
import pumphouse.rows.Field;
import pumphouse.sql.text.Located;

/**
 * One value to take from each record.
 *
 * @param spelling the name as it was typed, before folding, which is what to look for in a record
 * @param path where the value is, if not under its name
 * @param discovered whether the type was found in a sample rather than declared
 */
public record RecordField(
        Field field, Located spelling, @Nullable Located path, boolean discovered) {}
