package pumphouse.sql.redshift;

import pumphouse.sql.text.Located;

/** What the names in a view's FROM stand for. Each method throws if there is no such thing to read. */
public interface Inputs {
    /** The durable stream that {@code schema.stream} names. */
    String stream(Located schema, Located stream);

    /** The query of another materialized view. */
    ViewQuery view(Located name);
}
