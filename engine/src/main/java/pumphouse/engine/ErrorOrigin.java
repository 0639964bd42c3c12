package pumphouse.engine;

import pumphouse.formats.Portion;

/**
 * Where the DATA_ROW of an error could be put back.
 *
 * @param stream the source that could not take it, or the stream that the failing pump was reading
 * @param isRecord whether it is a record as it arrived, rather than a row as JSON
 * @param portion the part of such a record that failed. Its other rows went on, and must not be put back
 */
public record ErrorOrigin(String stream, boolean isRecord, Portion portion) {}
