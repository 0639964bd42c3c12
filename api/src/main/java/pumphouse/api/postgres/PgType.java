package pumphouse.api.postgres;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import pumphouse.store.query.ResultType;

/**
 * A type as PostgreSQL's catalog has it.
 *
 * @param length of a value in bytes, or -1 if that varies
 * @param values names the class of its values, or for an array, of the elements in its {@code List}
 * @param element null unless it is an array
 */
record PgType(
        int oid,
        String name,
        String sqlName,
        int length,
        char category,
        ResultType values,
        @Nullable PgType element) {
    /** Of a parameter that the client leaves to the server. */
    static final PgType UNKNOWN = foreign(0);

    private static final int UNKNOWN_OID = 705;
    private static final Map<Integer, PgType> BY_OID = new LinkedHashMap<>();
    private static final Map<PgType, PgType> ARRAYS = new HashMap<>();

    /** The first one here for each {@link ResultType} is the one that results have. */
    static final PgType TEXT = define(25, 1009, "text", "text", -1, 'S', ResultType.TEXT);

    static {
        define(16, 1000, "bool", "boolean", 1, 'B', ResultType.BOOLEAN);
        define(17, 1001, "bytea", "bytea", -1, 'U', ResultType.BINARY);
        define(21, 1005, "int2", "smallint", 2, 'N', ResultType.SMALLINT);
        define(23, 1007, "int4", "integer", 4, 'N', ResultType.INTEGER);
        define(20, 1016, "int8", "bigint", 8, 'N', ResultType.BIGINT);
        define(700, 1021, "float4", "real", 4, 'N', ResultType.REAL);
        define(701, 1022, "float8", "double precision", 8, 'N', ResultType.DOUBLE);
        define(1700, 1231, "numeric", "numeric", -1, 'N', ResultType.DECIMAL);
        define(1082, 1182, "date", "date", 4, 'D', ResultType.DATE);
        define(1083, 1183, "time", "time without time zone", 8, 'D', ResultType.TIME);
        define(1114, 1115, "timestamp", "timestamp without time zone", 8, 'D', ResultType.TIMESTAMP);
        define(1184, 1185, "timestamptz", "timestamp with time zone", 8, 'D', ResultType.TIMESTAMP_TZ);
        define(1186, 1187, "interval", "interval", 16, 'T', ResultType.INTERVAL);
        define(2950, 2951, "uuid", "uuid", 16, 'U', ResultType.UUID);
        define(114, 199, "json", "json", -1, 'U', ResultType.JSON);
        define(3802, 3807, "jsonb", "jsonb", -1, 'U', ResultType.JSON);
        define(19, 1003, "name", "name", 64, 'S', ResultType.TEXT);
        define(26, 1028, "oid", "oid", 4, 'N', ResultType.INTEGER);
        define(1042, 1014, "bpchar", "character", -1, 'S', ResultType.TEXT);
        define(1043, 1015, "varchar", "character varying", -1, 'S', ResultType.TEXT);
    }

    private static PgType define(
            int oid, int arrayOid, String name, String sqlName, int length, char category, ResultType values) {
        PgType type = new PgType(oid, name, sqlName, length, category, values, null);
        PgType array = new PgType(arrayOid, "_" + name, sqlName + "[]", -1, 'A', values, type);
        BY_OID.put(oid, type);
        BY_OID.put(arrayOid, array);
        ARRAYS.put(type, array);
        return type;
    }

    /** One that only the client knows. Its values pass as text. */
    private static PgType foreign(int oid) {
        return new PgType(oid, "", "", -1, 'X', ResultType.TEXT, null);
    }

    static Collection<PgType> all() {
        return BY_OID.values();
    }

    static PgType withOid(int oid) {
        return oid == UNKNOWN_OID ? UNKNOWN : BY_OID.getOrDefault(oid, foreign(oid));
    }

    static PgType of(ResultType values, boolean isArray) {
        return all().stream()
                .filter(type -> type.values == values && (type.element != null) == isArray)
                .findFirst()
                .orElseThrow();
    }

    boolean isUnknown() {
        return oid == 0;
    }

    boolean isForeign() {
        return name.isEmpty() && !isUnknown();
    }

    /** 0 for an array. */
    int arrayOid() {
        PgType array = ARRAYS.get(this);
        return array == null ? 0 : array.oid;
    }
}
