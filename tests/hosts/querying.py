"""Queries SQLite, with Tenon's extension loaded."""
import sqlite3

import pytest
from harness import BUILD

EXTENSION = str(BUILD / "lib/tenon_sqlite")


def connect(path=":memory:"):
    connection = sqlite3.connect(path, isolation_level=None)
    connection.enable_load_extension(True)
    connection.load_extension(EXTENSION)
    return connection


def rows(db, sql, *parameters):
    return db.execute(sql, parameters).fetchall()


def value(db, expression, *parameters):
    return rows(db, f"select {expression}", *parameters)[0][0]


def error(db, sql, *parameters):
    with pytest.raises(sqlite3.Error) as caught:
        rows(db, sql, *parameters)
    return str(caught.value)
