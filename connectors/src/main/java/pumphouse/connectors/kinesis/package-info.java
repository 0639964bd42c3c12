/** The source and the sink {@code kinesis}, for a stream in AWS or at any endpoint with its API. */
package pumphouse.connectors.kinesis;
