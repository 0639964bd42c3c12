package pumphouse.connectors.dynamodb;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import pumphouse.formats.ValueText;
import pumphouse.rows.Batch;
import pumphouse.rows.Column;
import pumphouse.rows.Field;
import pumphouse.rows.GeoPoint;
import pumphouse.rows.Schema;
import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.sql.Names;
import pumphouse.sql.syntax.Wording;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;
import software.amazon.awssdk.services.dynamodb.model.TableDescription;

/** Makes items of rows, for one table's key. Immutable. */
final class Items {
    private final Schema schema;
    private final List<String> names;

    /** The type that the table gives each column that is in its key or in that of an index. */
    private final Map<Integer, ScalarAttributeType> declared = new HashMap<>();

    private final List<String> key;

    /** Throws if the rows lack a part of the key, or can never have its type. */
    Items(Schema schema, TableDescription table) throws IOException {
        this.schema = schema;
        names = new ArrayList<>(schema.names());
        key = table.keySchema().stream().map(KeySchemaElement::attributeName).toList();
        for (AttributeDefinition attribute : table.attributeDefinitions()) {
            String name = attribute.attributeName();
            int column = Names.match(name, schema.names())
                    .map(schema.names()::indexOf)
                    .orElse(-1);
            if (column >= 0) {
                checkType(attribute, schema.field(column));
                names.set(column, name);
                declared.put(column, attribute.attributeType());
            } else if (key.contains(name)) {
                throw new IOException("The key of the table %s has the attribute %s, and the rows have only %s"
                        .formatted(table.tableName(), name, Wording.list(schema.names(), "and")));
            }
        }
    }

    /** Whether the two make the same items. */
    boolean isLike(Items other) {
        return key.equals(other.key) && declared.equals(other.declared);
    }

    /** A NULL gives no attribute, which is also what keeps an item out of an index. */
    Map<String, AttributeValue> of(Batch rows, int row) {
        Map<String, AttributeValue> item = new LinkedHashMap<>();
        for (int column = 0; column < schema.size(); column++) {
            Object value = rows.column(column).get(row);
            if (value != null) {
                item.put(names.get(column), attribute(column, rows.column(column), row, value));
            }
        }
        return item;
    }

    Optional<String> missingKey(Map<String, AttributeValue> item) {
        return key.stream().filter(name -> !item.containsKey(name)).findFirst();
    }

    /** Equal for two items exactly if one replaces the other. DynamoDB takes 1.0 and 1 for the same number. */
    List<Object> keyOf(Map<String, AttributeValue> item) {
        return key.stream()
                .map(name -> requireNonNull(item.get(name)))
                .<Object>map(value -> value.n() == null ? value : new BigDecimal(value.n()).stripTrailingZeros())
                .toList();
    }

    private AttributeValue attribute(int index, Column column, int row, Object value) {
        SqlType type = schema.type(index);
        if (declared.get(index) == ScalarAttributeType.S) {
            return AttributeValue.fromS(ValueText.of(type, column, row));
        }
        if (value instanceof byte[] bytes) {
            return AttributeValue.fromB(SdkBytes.fromByteArrayUnsafe(bytes));
        }
        if (value instanceof GeoPoint point) {
            return AttributeValue.fromM(Map.of(
                    "lat", AttributeValue.fromN(Double.toString(point.latitude())),
                    "lon", AttributeValue.fromN(Double.toString(point.longitude()))));
        }
        if (type.kind() == TypeKind.BOOLEAN) {
            return AttributeValue.fromBool(!value.equals(0L));
        }
        String text = ValueText.of(type, column, row);
        return type.kind().isNumber() ? AttributeValue.fromN(text) : AttributeValue.fromS(text);
    }

    private static void checkType(AttributeDefinition attribute, Field column) throws IOException {
        ScalarAttributeType wanted = attribute.attributeType();
        TypeKind kind = column.type().kind();
        if ((wanted == ScalarAttributeType.N && !kind.isNumber())
                || (wanted == ScalarAttributeType.B && !kind.isBinary())) {
            throw new IOException("The table's attribute %s has the type %s, and the column %s is %s: cast it"
                    .formatted(attribute.attributeName(), wanted, column.name(), column.type()));
        }
    }
}
