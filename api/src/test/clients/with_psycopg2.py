"""Uses the tables of Shop.java through psycopg2, as pandas does. The PG variables say where the server is."""
from datetime import datetime
from decimal import Decimal

import psycopg2
from psycopg2.extras import HstoreAdapter

with psycopg2.connect("") as connection, connection.cursor() as cursor:
    assert HstoreAdapter.get_oids(connection) == ((), ())
    cursor.execute("select pg_catalog.version()")
    assert cursor.fetchone()[0].startswith("PostgreSQL 15")
    cursor.execute(
        """SELECT pg_catalog.pg_class.relname FROM pg_catalog.pg_class
           JOIN pg_catalog.pg_namespace ON pg_catalog.pg_namespace.oid = pg_catalog.pg_class.relnamespace
           WHERE pg_catalog.pg_class.relkind = ANY (%s) AND pg_catalog.pg_table_is_visible(pg_catalog.pg_class.oid)""",
        [["r", "p"]],
    )
    assert cursor.fetchall() == [("orders",)]
    cursor.execute("SELECT shop, price, sold FROM orders WHERE sold > %s", [datetime(2024, 3, 1, 10)])
    assert [column.name for column in cursor.description] == ["shop", "price", "sold"]
    assert cursor.fetchall() == [("Gent", Decimal("7.25"), datetime(2024, 3, 1, 11))]

print("done")
