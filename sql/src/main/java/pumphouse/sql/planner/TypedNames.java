package pumphouse.sql.planner;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import pumphouse.sql.syntax.Name;
import pumphouse.sql.syntax.Statement;
import pumphouse.sql.syntax.Term;

/** Finds where a statement names its columns, for sinks, which keep the spelling that was typed. */
final class TypedNames {
    private TypedNames() {}

    static Stream<Name> of(@Nullable Statement definition) {
        if (definition instanceof Statement.CreateStream stream) {
            return stream.columns().stream().map(column -> column.name());
        }
        if (definition instanceof Statement.CreateSource source) {
            return source.columns().stream().map(column -> column.name());
        }
        return definition instanceof Statement.CreateAlert alert
                ? alert.keys().stream().flatMap(TypedNames::of)
                : Stream.empty();
    }

    private static Stream<Name> of(Term term) {
        return term instanceof Term.Reference reference ? Stream.of(reference.last()) : Stream.empty();
    }
}
