package pumphouse.cli.demo;

import java.util.Random;
import pumphouse.engine.expression.library.GeoFunctions;

/** A place on the map. */
record Spot(String name, double latitude, double longitude) {
    /** That {@code share} of the way to {@code end}, under the name of the nearer of the two. */
    Spot towards(Spot end, double share) {
        return new Spot(
                share < 0.5 ? name : end.name,
                latitude + share * (end.latitude - latitude),
                longitude + share * (end.longitude - longitude));
    }

    /** Somewhere around it, typically {@code degrees} of latitude away. */
    Spot scattered(double degrees, Random random) {
        double widening = 1 / Math.cos(Math.toRadians(latitude));
        return new Spot(
                name,
                latitude + degrees * random.nextGaussian(),
                longitude + degrees * widening * random.nextGaussian());
    }

    double kilometresTo(Spot other) {
        return GeoFunctions.geoDistance(latitude, longitude, other.latitude, other.longitude) / 1000;
    }
}
