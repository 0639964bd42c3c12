/**
 * The Firehose API, over the log. A delivery stream is the durable stream of its name; its destination is stored and
 * described, and nothing is delivered to it.
 *
 * <p>Start with {@link pumphouse.api.firehose.FirehoseService}.
 */
package pumphouse.api.firehose;
