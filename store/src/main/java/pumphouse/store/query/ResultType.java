package pumphouse.store.query;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The types that results of either store are given in, each with the class of its values. */
public enum ResultType {
    BOOLEAN(Boolean.class, "BOOLEAN", "BOOL"),
    SMALLINT(Short.class, "SMALLINT", "INT2", "TINYINT", "UTINYINT", "SMALLSERIAL"),
    INTEGER(Integer.class, "INTEGER", "INT4", "USMALLINT", "SERIAL"),
    BIGINT(Long.class, "BIGINT", "INT8", "UINTEGER", "OID", "BIGSERIAL"),
    REAL(Float.class, "REAL", "FLOAT", "FLOAT4"),
    DOUBLE(Double.class, "DOUBLE", "FLOAT8"),
    DECIMAL(BigDecimal.class, "DECIMAL", "NUMERIC", "HUGEINT", "UHUGEINT", "UBIGINT"),
    /** Also any type that is not listed here, as the store prints it. */
    TEXT(String.class),
    BINARY(byte[].class, "BLOB", "BYTEA"),
    DATE(LocalDate.class, "DATE"),
    TIME(LocalTime.class, "TIME"),
    TIMESTAMP(LocalDateTime.class, "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS"),
    /** Always at UTC. */
    TIMESTAMP_TZ(OffsetDateTime.class, "TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ"),
    INTERVAL(String.class, "INTERVAL"),
    UUID(java.util.UUID.class, "UUID"),
    JSON(String.class, "JSON", "JSONB");

    private final Class<?> valueClass;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> storeNames;

    ResultType(Class<?> valueClass, String... storeNames) {
        this.valueClass = valueClass;
        this.storeNames = List.of(storeNames);
    }

    public Class<?> valueClass() {
        return valueClass;
    }

    static ResultType named(String storeName) {
        String name = storeName.toUpperCase(Locale.ROOT).replaceFirst("\\([\\d, ]+\\)$", "");
        return Arrays.stream(values())
                .filter(type -> type.storeNames.contains(name))
                .findFirst()
                .orElse(TEXT);
    }
}
