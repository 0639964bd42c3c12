package pumphouse.sql.expression;

import pumphouse.rows.SqlType;
import pumphouse.rows.TypeKind;
import pumphouse.sql.expression.Expression.Literal;
import pumphouse.sql.expression.notation.DatePattern;
import pumphouse.sql.expression.notation.Encoding;
import pumphouse.sql.expression.notation.JsonPath;
import pumphouse.sql.expression.notation.Regexes;
import pumphouse.sql.expression.notation.Region;
import pumphouse.sql.expression.notation.Zone;

/** What a function takes in one position. */
enum Parameter {
    NUMBER("a number"),
    WHOLE("a whole number"),
    BOOLEAN("a BOOLEAN"),
    BYTES("binary"),
    DATE("a DATE"),
    TIME("a TIME"),
    TIMESTAMP("a TIMESTAMP"),
    TEXT("text"),
    REGEX("a Java regular expression, such as '(\\w+)=(\\d+)'"),
    DATE_PATTERN("a pattern, such as 'yyyy-MM-dd HH:mm:ss'"),
    ZONE("a time zone, such as 'Europe/Brussels' or '+05:30'"),
    ENCODING("'utf-8', 'hex', 'base64' or 'binary'"),
    JSON_PATH("a path, such as '$.items[0].name'"),
    GEOJSON("GeoJSON text that holds polygons");

    private final String description;

    Parameter(String description) {
        this.description = description;
    }

    /** Converts {@code argument} to what {@code function} takes here. A constant pattern is checked. */
    Expression accept(String function, Expression argument) {
        SqlType type = argument.type();
        if (type.kind() != TypeKind.NULL && !takes(type)) {
            throw ExpressionException.mismatch(
                    "%s takes %s here, not %s".formatted(function, description, type),
                    "Check the order of the arguments, or convert this one with CAST.");
        }
        if (argument instanceof Literal literal && literal.value() instanceof String text) {
            ExpressionException.reading(() -> read(text), "Write " + description + ".");
        }
        return type.kind().isObject() ? argument : Casts.cast(argument, type());
    }

    private boolean takes(SqlType type) {
        TypeKind kind = type.kind();
        return switch (this) {
            case NUMBER -> kind.isNumber();
            case WHOLE -> Types.isExact(type) && type.scale() == 0;
            case BYTES -> kind.isBinary();
            case BOOLEAN, TIME -> kind == type().kind();
            case DATE, TIMESTAMP -> kind == TypeKind.DATE || kind == TypeKind.TIMESTAMP;
            default -> kind.isText();
        };
    }

    private SqlType type() {
        return switch (this) {
            case NUMBER -> SqlType.DOUBLE;
            case WHOLE -> SqlType.BIGINT;
            case BOOLEAN -> SqlType.BOOLEAN;
            case BYTES -> SqlType.VARBINARY;
            case DATE -> SqlType.DATE;
            case TIME -> SqlType.TIME;
            case TIMESTAMP -> SqlType.TIMESTAMP;
            default -> SqlType.VARCHAR;
        };
    }

    private Object read(String text) {
        return switch (this) {
            case REGEX -> Regexes.compile(text);
            case DATE_PATTERN -> new DatePattern(text);
            case ZONE -> new Zone(text);
            case ENCODING -> Encoding.named(text);
            case JSON_PATH -> JsonPath.of(text);
            case GEOJSON -> new Region(text);
            default -> text;
        };
    }
}
