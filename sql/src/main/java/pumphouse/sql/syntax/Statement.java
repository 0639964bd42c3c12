package pumphouse.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;
import pumphouse.rows.SqlType;
import pumphouse.sql.plan.Options;
import pumphouse.sql.text.Located;

/** One statement of an application. */
public sealed interface Statement {
    Name name();

    /** Whether it says OR REPLACE. */
    boolean replaces();

    /**
     * One entry of a column list.
     *
     * @param type {@link SqlType#NULL} for a computed column, whose {@code formula} decides it
     */
    record ColumnDefinition(
            Name name,
            SqlType type,
            boolean nullable,
            @Nullable Located path,
            @Nullable Term formula) {}

    /** A parameter of a SQL function. */
    record Parameter(Name name, SqlType type) {}

    /** An in-application stream. */
    record CreateStream(Name name, boolean replaces, List<ColumnDefinition> columns) implements Statement {}

    /** A continuous INSERT. {@code columns} is empty where it lists none. */
    record CreatePump(Name name, boolean replaces, Name target, List<Name> columns, Query query) implements Statement {}

    /** A query that stands alone. It fills a stream of its own, whose {@code name} points at the query's first word. */
    record Result(Name name, Query query) implements Statement {
        @Override
        public boolean replaces() {
            return false;
        }
    }

    /** A named query: a view, or one entry of a WITH. {@code columns} is empty where it lists none. */
    record CreateView(Name name, boolean replaces, List<Name> columns, Query query) implements Statement {}

    /** A scalar function. {@code strict} is RETURNS NULL ON NULL INPUT. */
    record CreateFunction(
            Name name, boolean replaces, List<Parameter> parameters, SqlType result, boolean strict, Term body)
            implements Statement {}

    /** A stream that is decoded from records. */
    record CreateSource(Name name, boolean replaces, List<ColumnDefinition> columns, Options options)
            implements Statement {}

    /** A table that is loaded from a file. */
    record CreateReference(Name name, boolean replaces, List<ColumnDefinition> columns, Options options)
            implements Statement {}

    /** A stored table. {@code key} is empty where rows are only added. */
    record CreateTable(Name name, boolean replaces, List<ColumnDefinition> columns, List<Name> key, Options options)
            implements Statement {
        /** The stream of the rows that pumps insert. */
        public CreateStream asStream() {
            return new CreateStream(name, replaces, columns);
        }
    }

    /** A query whose result is stored. {@code columns} is empty where it lists none. */
    record CreateMaterializedView(Name name, boolean replaces, List<Name> columns, Options options, Query query)
            implements Statement {}

    /** A destination for a stream. */
    record CreateSink(Name name, boolean replaces, Name stream, Options options) implements Statement {}

    /** An alert. With no {@code condition}, it fires after {@code holdFor} of silence. */
    record CreateAlert(
            Name name,
            boolean replaces,
            Name stream,
            List<Term> keys,
            @Nullable Term condition,
            @Nullable Term holdFor,
            @Nullable Term message,
            @Nullable Term resolveCondition,
            @Nullable Term resolveMessage,
            @Nullable Term expireAfter)
            implements Statement {}
}
