/**
 * What the sinks {@code file} and {@code s3} share: each parcel becomes one object, under a key that follows from the parcel.
 *
 * <p>Start with {@link pumphouse.connectors.objects.ObjectSink}.
 */
package pumphouse.connectors.objects;
