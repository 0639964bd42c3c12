/** The sink {@code s3}: objects in Amazon S3, or in any service that speaks its API. */
package pumphouse.connectors.s3;
