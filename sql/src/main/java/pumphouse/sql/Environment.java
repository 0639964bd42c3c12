package pumphouse.sql;

import java.util.List;
import java.util.Optional;
import pumphouse.sql.plan.Options;
import pumphouse.sql.plan.RecordField;

/** What a compilation learns from outside the SQL: the columns of sample data, and options given by a command. */
public interface Environment {
    /** Knows nothing: every source and table must declare its columns. */
    Environment NONE = new Environment() {};

    /** The columns of a source that declares none. Empty if there is no sample for a source of that name. */
    default Optional<List<RecordField>> discoverSource(String name, Options options) {
        return Optional.empty();
    }

    /** As {@link #discoverSource}, for a name that the SQL reads without declaring it. */
    default Optional<List<RecordField>> discoverUndeclaredSource(String name, Options options) {
        return discoverSource(name, options);
    }

    /** As {@link #discoverSource}, for a reference table. An undeclared name is tried here first. */
    default Optional<List<RecordField>> discoverReference(String name, Options options) {
        return Optional.empty();
    }

    /** The options that a source runs with, given those that it declares. */
    default Options sourceOptions(String name, Options declared) {
        return declared;
    }
}
