/**
 * The log's streams as Kinesis and Firehose both need them: by name, with AWS's errors, tags and settings.
 *
 * <p>Start with {@link pumphouse.api.streams.Streams}.
 */
package pumphouse.api.streams;
