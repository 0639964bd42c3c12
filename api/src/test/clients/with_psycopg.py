"""Uses the tables of Shop.java through psycopg 3. The PG variables say where the server is."""
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal
from uuid import UUID

import psycopg
from psycopg.types import TypeInfo

VALUES = [
    ("bool", False),
    ("int2", -2),
    ("int8", 2**62),
    ("float4", 0.5),
    ("float8", -1e-300),
    ("numeric(20,4)", Decimal("-10000.0001")),
    ("text", "it's \\ ü"),
    ("bytea", b"\x00\xff"),
    ("date", date(1900, 2, 28)),
    ("time", time(1, 2, 3, 400)),
    ("timestamp", datetime(1960, 1, 1, 0, 0, 0, 5)),
    ("timestamptz", datetime(2024, 3, 1, 12, tzinfo=timezone(timedelta(hours=2)))),
    ("interval", timedelta(days=-3, seconds=5, microseconds=6)),
    ("uuid", UUID(int=2**127 + 1)),
    ("int4[]", [1, None, 3]),
    ("int4[]", []),
    ("text[]", ['a "b"', "NULL", "", "{,}\\"]),
    ("date[]", [date(2024, 2, 29)]),
    ("numeric(9,5)[]", [Decimal("1.23456")]),
    ("int4", None),
]


def expect(actual, wanted):
    assert actual == wanted, f"{actual!r} is not {wanted!r}"


with psycopg.connect() as connection:

    def rows(sql, *values, **options):
        return connection.execute(sql, values or None, **options).fetchall()

    expect(
        rows("SELECT table_name, table_type FROM information_schema.tables WHERE table_schema = %s ORDER BY 1", "public"),
        [("orders", "BASE TABLE"), ("takings", "VIEW")],
    )
    expect(
        rows("SELECT attname FROM pg_attribute WHERE attrelid = %s::regclass AND attnotnull ORDER BY attnum", "orders"),
        [("id",), ("shop",), ("price",)],
    )
    expect(TypeInfo.fetch(connection, "integer").array_oid, 1007)

    for placeholder, binary in (("%t", False), ("%b", True)):
        for name, value in VALUES:
            expect(rows(f"SELECT {placeholder}::{name}", value, binary=binary), [(value,)])
        expect(rows("SELECT ARRAY[[1, 2], [3, 4]], '{\"a\": 1}'::json", binary=binary), [([[1, 2], [3, 4]], {"a": 1})])

    for attempt in range(7):
        expect(
            rows("SELECT price FROM orders WHERE id = ANY(%s) AND shop = %s ORDER BY id", [1, 2], "Gent"),
            [(Decimal("12.50"),), (Decimal("7.25"),)],
        )

    expect(rows("SELECT sales FROM takings WHERE shop = ANY(%s)", ["Liège", "a,b"]), [(1,)])

    with connection.cursor(name="parts") as cursor:
        cursor.execute("SELECT shop, total FROM takings WHERE sales > %s ORDER BY shop", [0])
        expect(cursor.fetchmany(1), [("Gent", Decimal("19.75"))])
        expect(cursor.fetchall(), [("Liège", Decimal("100.00"))])

    try:
        rows("SELECT nothing_here FROM orders")
        raise AssertionError("an unknown column was accepted")
    except psycopg.errors.UndefinedColumn:
        connection.rollback()

    with connection.pipeline():
        cursors = [connection.execute("SELECT count(*) FROM orders WHERE id = %s", [id]) for id in (1, 2)]
    expect([cursor.fetchone() for cursor in cursors], [(2,), (1,)])

print("done")
