package pumphouse.sql.redshift;

import java.util.List;
import pumphouse.sql.text.Located;

/** One of Redshift's statements. Its names have been folded. */
public sealed interface Command {
    /** Where views are. */
    String VIEW_SCHEMA = "public";

    /** What PostgreSQL's protocol answers once it is done. */
    String tag();

    /** {@code CREATE EXTERNAL SCHEMA}, from Kinesis. */
    record CreateSchema(Located name, boolean ifNotExists) implements Command {
        @Override
        public String tag() {
            return "CREATE SCHEMA";
        }
    }

    /** {@code DROP SCHEMA}. */
    record DropSchemas(List<Located> names, boolean ifExists, boolean cascade) implements Command {
        @Override
        public String tag() {
            return "DROP SCHEMA";
        }
    }

    /** {@code CREATE MATERIALIZED VIEW}. */
    record CreateView(Located name, boolean autoRefresh, ViewQuery query) implements Command {
        @Override
        public String tag() {
            return "CREATE MATERIALIZED VIEW";
        }
    }

    /** {@code REFRESH MATERIALIZED VIEW}. */
    record Refresh(Located name) implements Command {
        @Override
        public String tag() {
            return "REFRESH MATERIALIZED VIEW";
        }
    }

    /** {@code ALTER MATERIALIZED VIEW … AUTO REFRESH}. */
    record AlterView(Located name, boolean autoRefresh) implements Command {
        @Override
        public String tag() {
            return "ALTER MATERIALIZED VIEW";
        }
    }

    /** {@code DROP MATERIALIZED VIEW}. */
    record DropViews(List<Located> names, boolean ifExists, boolean cascade) implements Command {
        @Override
        public String tag() {
            return "DROP MATERIALIZED VIEW";
        }
    }
}
