package pumphouse.sql.expression.notation;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The area that the polygons of a GeoJSON text cover. Edges are straight in degrees, and belong to the area. */
public final class Region {
    private static final JsonFactory JSON = new JsonFactory();
    private static final Set<String> NESTED = Set.of("features", "geometry", "geometries");

    /** Each is a list of rings, of which all but the first are holes. A ring alternates longitudes and latitudes. */
    private final List<List<double[]>> polygons = new ArrayList<>();

    public Region(String geoJson) {
        try (JsonParser parser = JSON.createParser(geoJson)) {
            parser.nextToken();
            collect(parser);
        } catch (IOException error) {
            throw Excerpt.invalid(
                    "GeoJSON", geoJson, "it is not JSON, or a ring is not four or more [longitude, latitude]");
        }
        if (polygons.isEmpty()) {
            throw Excerpt.invalid("GeoJSON", geoJson, "it holds no Polygon or MultiPolygon");
        }
    }

    public boolean contains(double latitude, double longitude) {
        for (int index = 0; index < polygons.size(); index++) {
            if (covers(polygons.get(index), longitude, latitude)) {
                return true;
            }
        }
        return false;
    }

    /** A ray to the east crosses an odd number of edges just when it starts inside. */
    private static boolean covers(List<double[]> rings, double x, double y) {
        boolean inside = false;
        for (int index = 0; index < rings.size(); index++) {
            double[] ring = rings.get(index);
            for (int from = ring.length - 2, to = 0; to < ring.length; from = to, to += 2) {
                double x1 = ring[from] - x;
                double y1 = ring[from + 1] - y;
                double x2 = ring[to] - x;
                double y2 = ring[to + 1] - y;
                double cross = x1 * y2 - x2 * y1;
                if (cross == 0 && x1 * x2 <= 0 && y1 * y2 <= 0) {
                    return true;
                }
                inside ^= (y1 > 0) != (y2 > 0) && (cross > 0) == (y2 > y1);
            }
        }
        return inside;
    }

    private void collect(JsonParser parser) throws IOException {
        if (parser.hasToken(JsonToken.START_ARRAY)) {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                collect(parser);
            }
        } else if (parser.hasToken(JsonToken.START_OBJECT)) {
            String type = "";
            Object coordinates = List.of();
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                parser.nextToken();
                if (key.equals("coordinates")) {
                    coordinates = nestedNumbers(parser);
                } else if (NESTED.contains(key)) {
                    collect(parser);
                } else {
                    type = key.equals("type") ? parser.getText() : type;
                    parser.skipChildren();
                }
            }
            if (type.equals("Polygon") || type.equals("MultiPolygon")) {
                for (Object polygon : type.equals("Polygon") ? List.of(coordinates) : list(coordinates, 0)) {
                    addPolygon(list(polygon, 1));
                }
            }
        }
    }

    private void addPolygon(List<?> rings) throws IOException {
        List<double[]> polygon = new ArrayList<>();
        for (Object ring : rings) {
            List<?> positions = list(ring, 4);
            double[] flat = new double[positions.size() * 2];
            for (int index = 0; index < flat.length; index++) {
                if (!(list(positions.get(index / 2), 2).get(index % 2) instanceof Double degrees)) {
                    throw new JsonParseException("not a position");
                }
                flat[index] = degrees;
            }
            polygon.add(flat);
        }
        polygons.add(polygon);
    }

    private static Object nestedNumbers(JsonParser parser) throws IOException {
        if (!parser.hasToken(JsonToken.START_ARRAY)) {
            return parser.getDoubleValue();
        }
        List<Object> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(nestedNumbers(parser));
        }
        return items;
    }

    private static List<?> list(Object value, int leastSize) throws IOException {
        if (value instanceof List<?> items && items.size() >= leastSize) {
            return items;
        }
        throw new JsonParseException("too few items");
    }
}
