/**
 * The Kinesis Data Streams API, over the log.
 *
 * <p>Start with {@link pumphouse.api.kinesis.KinesisService}. Each class whose name ends in {@code Actions} declares the
 * requests of a few related operations, and answers them. Errors are worded as AWS words them, since clients and their
 * tests match on the text.
 */
package pumphouse.api.kinesis;
