package pumphouse.store.query;

import java.util.List;

/**
 * What a statement takes and gives.
 *
 * @param parameters {@code $1} and on, by those names. One whose type the statement does not settle is TEXT
 */
public record Description(List<ResultColumn> parameters, List<ResultColumn> columns) {}
