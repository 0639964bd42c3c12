package pumphouse.cli.demo;

import java.util.ArrayList;
import java.util.List;

/** Measuring points along straight lines between towns, which from afar look like the motorways of Flanders. */
final class Motorways {
    private static final double KILOMETRES_APART = 1.5;

    private static final Spot ANTWERPEN = new Spot("Antwerpen", 51.195, 4.41);
    private static final Spot GENT = new Spot("Gent", 51.015, 3.73);
    private static final Spot BRUGGE = new Spot("Brugge", 51.16, 3.19);
    private static final Spot KORTRIJK = new Spot("Kortrijk", 50.8, 3.24);
    private static final Spot LEUVEN = new Spot("Leuven", 50.87, 4.655);
    private static final Spot LUMMEN = new Spot("Lummen", 50.99, 5.225);
    private static final Spot RANST = new Spot("Ranst", 51.205, 4.57);
    private static final Spot WEST_RING = new Spot("Groot-Bijgaarden", 50.875, 4.275);
    private static final Spot NORTH_RING = new Spot("Vilvoorde", 50.91, 4.44);
    private static final Spot EAST_RING = new Spot("Zaventem", 50.865, 4.475);

    /** A measuring point. {@code along} counts the points of its road. */
    record Point(int id, String road, int along, Spot spot) {}

    static final List<Point> POINTS = points();

    private Motorways() {}

    private static List<Point> points() {
        List<Point> points = new ArrayList<>();
        add(
                points,
                "E40",
                new Spot("Veurne", 51.06, 2.66),
                new Spot("Gistel", 51.17, 2.97),
                new Spot("Jabbeke", 51.19, 3.08),
                BRUGGE,
                new Spot("Aalter", 51.075, 3.45),
                GENT,
                new Spot("Aalst", 50.92, 4.03),
                WEST_RING);
        add(
                points,
                "R0",
                new Spot("Halle", 50.74, 4.27),
                new Spot("Anderlecht", 50.825, 4.27),
                WEST_RING,
                new Spot("Wemmel", 50.9, 4.32),
                NORTH_RING,
                EAST_RING,
                new Spot("Hoeilaart", 50.77, 4.44));
        add(points, "E40", EAST_RING, LEUVEN, new Spot("Tienen", 50.785, 4.92), new Spot("Landen", 50.715, 5.09));
        add(
                points,
                "E17",
                new Spot("Rekkem", 50.77, 3.18),
                KORTRIJK,
                new Spot("Waregem", 50.87, 3.44),
                GENT,
                new Spot("Lokeren", 51.08, 4.0),
                new Spot("Sint-Niklaas", 51.145, 4.17),
                new Spot("Kennedytunnel", 51.206, 4.372),
                ANTWERPEN);
        add(
                points,
                "E19",
                NORTH_RING,
                new Spot("Mechelen", 51.03, 4.45),
                ANTWERPEN,
                new Spot("Merksem", 51.26, 4.44),
                new Spot("Brecht", 51.34, 4.63),
                new Spot("Meer", 51.48, 4.73));
        add(
                points,
                "E313",
                ANTWERPEN,
                RANST,
                new Spot("Herentals", 51.155, 4.82),
                new Spot("Geel", 51.12, 4.99),
                LUMMEN,
                new Spot("Hasselt", 50.91, 5.34),
                new Spot("Tongeren", 50.79, 5.53));
        add(
                points,
                "E34",
                new Spot("Knokke", 51.31, 3.31),
                new Spot("Maldegem", 51.22, 3.45),
                new Spot("Zelzate", 51.19, 3.81),
                new Spot("Beveren", 51.245, 4.25),
                ANTWERPEN);
        add(
                points,
                "E34",
                RANST,
                new Spot("Lille", 51.265, 4.82),
                new Spot("Turnhout", 51.29, 4.95),
                new Spot("Arendonk", 51.305, 5.16));
        add(
                points,
                "E314",
                LEUVEN,
                new Spot("Aarschot", 50.96, 4.83),
                LUMMEN,
                new Spot("Genk", 51.0, 5.5),
                new Spot("Maasmechelen", 50.96, 5.72));
        add(points, "E403", BRUGGE, new Spot("Torhout", 51.06, 3.14), new Spot("Roeselare", 50.94, 3.17), KORTRIJK);
        return List.copyOf(points);
    }

    private static void add(List<Point> points, String road, Spot... towns) {
        int along = 0;
        for (int leg = 1; leg < towns.length; leg++) {
            int count = (int) Math.ceil(towns[leg - 1].kilometresTo(towns[leg]) / KILOMETRES_APART);
            for (int step = 0; step < count; step++) {
                points.add(new Point(
                        points.size() + 1, road, along++, towns[leg - 1].towards(towns[leg], (double) step / count)));
            }
        }
    }
}
