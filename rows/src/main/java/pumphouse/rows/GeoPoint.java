package pumphouse.rows;

/** A place on Earth, in degrees. */
public record GeoPoint(double latitude, double longitude) {}
