/**
 * The wire protocol that Kinesis, Firehose and Kinesis Analytics share: JSON 1.1 and CBOR, signatures, validation, errors
 * and event streams.
 *
 * <p>Start with {@link pumphouse.api.aws.AwsEndpoint}. A service is a table of {@link pumphouse.api.aws.Action}s, each of
 * which declares the {@link pumphouse.api.aws.Shape} of its request. This package knows no particular service.
 */
package pumphouse.api.aws;
