"""Typed functions in SQLite: what the table of cases for every host cannot say."""
import json
import random
import struct
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import pytest
from harness import SOURCE
from hosts.querying import EXTENSION, connect, error, rows, value


@pytest.fixture(scope="module")
def plugin(module_work):
    return module_work.plugin((SOURCE / "tests/hosts/queried.r").read_text(), name="queried")


@pytest.fixture
def db(plugin):
    connection = connect()
    connection.execute("select tenon_load(?)", [str(plugin)])
    yield connection
    assert value(connection, "unfinished()") == 0
    connection.close()


def floats(*numbers):
    return struct.pack(f"{len(numbers)}f", *numbers)


def test_numbers_and_text_convert_as_for_sqlites_own_functions(db):
    assert rows(db, "select wide(-1), wide('18446744073709551615'), wide(' 12 '), wide(3.0)") == [
        (-1, -1, 12, 3)]
    assert rows(db, "select said(12), said(0.1 + 0.2), said(x'41'), said(x'')") == [
        ("12", "0.30000000000000004", "A", "")]
    for text in ("12 monkeys", "", "0x10", "1.5", "18446744073709551616", "9007199254740993.0"):
        assert "wide: argument 'n' must be an integer" in error(db, "select wide(?)", text)
    for invalid in (b"\xff", b"\xed\xa0\x80", b"\xff" + b"a" * 8, b"a" * 16 + b"\xc3"):
        assert "UTF-8" in error(db, "select said(?)", invalid)
    assert value(db, "hex(as_text(x'ff'))") == "FF"
    assert "takes 1, and was given 2" in error(db, "select wide(1, 2)")


def test_a_bool_is_0_or_1(db):
    assert rows(db, "select value from count_to(4) where not is_even(value)") == [(1,), (3,)]
    assert rows(db, "select negate(), negate(0), negate(true), negate(null)") == [(0, 1, 0, 0)]
    assert "must be 0 or 1, not 2" in error(db, "select negate(2)")


def test_null_skips_a_pure_scalar_a_table_and_an_aggregates_row(db):
    assert rows(db, "select is_even(null), dot(null, '[1]')") == [(None, None)]
    assert rows(db, "select * from words(null)") == []
    assert value(db, "mean(column1) from (values (1), (null), (3))") == 2
    assert "must be an integer, not NULL" in error(db, "select troubled(null)")


def test_arrays_are_packed_blobs_or_json(db):
    assert value(db, "dot(?, ' [4, 5e0,-6.5 ] ')", floats(1, 2, 3)) == -5.5
    assert value(db, "dot(substr(?, 2), json_array(3))", b"x" + floats(2)) == 6
    assert rows(db, "select dot('[]', x''), doubled('[1, 2]'), doubled('[ ]')") == [
        (0, floats(2, 4), b"")]
    assert rows(db, "select dot('[1, 2]', json_array(value, 1)) from count_to(3)") == [
        (3,), (4,), (5,)]
    assert value(db, "trues('[true, false, 1, 0]')") == 2
    assert rows(db, "select * from elements('[1.5, 2]')") == [(1.5,), (2,)]


@pytest.mark.parametrize("array, cause", [
    (b"abc", "4 bytes to an element"), ("abcd", "not a JSON array"), (1, "not 1"),
    ('[1, "2"]', "element 2 is '\"2\"'"), ("[1e39]", "element 1"), ("[1,]", "element 2"),
    ("[[1]]", "element 1"), ("[1 2]", "byte 4"), ("[1", "byte 3"), ("[1]\0", "byte 4"),
    ("[null]", "'null'"), ("[,1]", "element 1")])
def test_an_array_is_refused_with_its_cause(db, array, cause):
    message = error(db, "select doubled(?)", array)
    assert message.startswith("doubled: argument 'v' must be an array of float")
    assert cause in message


def test_a_blob_is_borrowed_and_a_large_result_is_not_copied(db):
    assert value(db, "is_in_place(placed(100000))") == 1
    assert rows(db, "select is_in_place(value), is_in_place(value) from places(100000)") == [
        (1, 1)] * 3


def test_a_large_column_outlasts_its_row(db):
    found = rows(db, "select min(value), max(value) from fillings(5000)")
    assert found == [(b"a" * 5000, b"c" * 5000)]


def test_a_generator_keeps_its_arguments(db):
    found = rows(db, "select start, word from count_to(2), words(printf('%.*c b', value, 'a'))")
    assert found == [(0, "a"), (2, "b"), (0, "aa"), (3, "b")]


def test_each_call_of_a_join_has_its_own_arguments(db):
    limits = [2, 0, 3.0, "2", 1, None, 1, 3, 2.0, 2]
    db.execute("create table t(n)")
    db.executemany("insert into t values (?)", zip(limits))
    assert repr(rows(db, "select c.n, value from t, count_to(t.n) c")) == repr(
        [(n, i + 1) for n in limits for i in range(int(n or 0))])
    assert rows(db, "select (select value from count_to(t.n)) from t") == [
        (1 if n else None,) for n in limits]
    db.execute("insert into t values (1.5)")
    assert error(db, "select value from t, count_to(t.n)") == error(
        db, "select value from count_to(1.5)")


def test_columns_have_their_declared_types(db):
    assert rows(db, "select name, type from pragma_table_info('assorted')") == [
        ("flag", "INTEGER"), ("big", "INTEGER"), ("x", "REAL"), ("name", "TEXT"), ("v", "BLOB")]
    assert rows(db, "select * from assorted()") == [(1, -1, .1, 'a"\n', floats(1.5)), (None,) * 5]


def test_the_columns_of_a_scalar_are_a_json_array(db):
    assert json.loads(value(db, "json_array(assortment())")) == [[True, -1, .1, 'a"\n', [1.5]]]
    assert value(db, "gathered(column1) from (values ('a'), (2))") == '[2,["a",2]]'


def test_columns_in_the_heap_outlast_a_collection(db):
    found = rows(db, "select collect_all(), * from nested(2)")
    assert found == [(None, 1, "[1]", "[1]"), (None, 2, "[2]", "[2]")]


def test_errors_and_reasons_end_the_statement(db):
    assert value(db, "troubled(0)") is None
    assert error(db, "select troubled(1)") == "troubled: out of luck"
    assert error(db, "select troubled(2)").startswith("troubled: Invalid value")
    assert error(db, "select * from troubles(1)") == "troubles: out of luck"
    assert "argument 'how' must be an integer" in error(db, "select * from troubles('x')")
    assert "Invalid value" in error(db, "select highest(-value) from count_to(3)")
    assert "argument 'x' must be a number" in error(db, "select mean('x')")
    assert rows(db, "select * from troubles(1) limit 1") == [(1,)]


def test_a_constant_is_a_function(db):
    assert rows(db, "select DIMENSIONS(), greeting()") == [(3, "hello")]


def test_what_writes_in_place_is_left_out(db):
    assert "no such function" in error(db, "select fill(x'00')")
    assert rows(db, "select may_fill(), may_fill(null)") == [(0, 0)]
    for array in "x'00'", "'[0]'":
        assert "written in place" in error(db, f"select may_fill({array})")


def test_a_double_takes_every_integer_that_it_holds_exactly(db):
    for n in 2 ** 24 + 1, 2 ** 53 - 1, 2 ** 53, -2 ** 53, 2 ** 62:
        assert value(db, "mean(?)", n) == n
    for n in 2 ** 53 + 1, -2 ** 53 - 1, 2 ** 63 - 1:
        assert "fits in a double" in error(db, "select mean(?)", n)


def test_aggregates_take_groups(db):
    found = rows(db, "select mean(value), highest(value) from count_to(6) group by value % 2")
    assert found == [(4, 6), (3, 5)]
    assert rows(db, "select mean(value), highest(value), counted() from count_to(0)") == [
        (None, None, 0)]
    assert value(db, "counted() from count_to(3)") == 3


def test_windows_agree_with_sqlites_own_with_and_without_remove(db):
    rolls = random.Random(1)
    db.execute("create table t(part, place, x)")
    db.executemany("insert into t values (?, ?, ?)", [
        (rolls.randrange(3), rolls.randrange(40), rolls.choice([None, *range(9)]))
        for _ in range(200)])
    bounds = ("unbounded preceding", "3 preceding", "1 preceding", "current row", "2 following",
              "4 following", "unbounded following")
    for frame in (f"{unit} between {start} and {end} exclude {excluded}"
                  for unit in ("rows", "range", "groups") for start, end in combinations(bounds, 2)
                  for excluded in ("no others", "ties")):
        def over(*calls):
            return rows(db, f"select {' over w, '.join(calls)} over w from t "
                            f"window w as (partition by part order by place {frame})")

        assert over("mean(x)", "highest(x)", "joined(x)", "counted()") == over(
            "avg(x)", "max(x)", "group_concat(x, '')", "count()"), frame


def test_a_window_keeps_values_of_every_type(db):
    choose = random.Random(2).choice
    db.execute("create table t(x)")
    db.executemany("insert into t values (?)", [
        (choose([None, 7, -2 ** 63, 0.5, "", "text", b"blob"]),) for _ in range(500)])
    query = "select coalesce({}, '') from t window w as (order by rowid rows 9 preceding)"
    assert rows(db, query.format("joined(x) over w")) == rows(
        db, query.format("group_concat(x, '') over w"))


def test_rows_are_kept_for_a_window_only_up_to_a_limit(db):
    query = "select count(n) from (select sizes(zeroblob(1e6)) over (rows {} preceding) n " \
            "from count_to(30))"
    assert rows(db, query.format(3)) == rows(db, query.format("unbounded")) == [(30,)]
    assert "sizes has no `remove`" in error(db, query.format(20))


def test_an_abandoned_window_runs_its_cleanup(db):
    assert rows(db, "select highest(value) over (rows 1 preceding) from count_to(9) limit 2") == [
        (1,), (2,)]


def test_a_handle_is_released_as_soon_as_sqlite_drops_it(db):
    assert value(db, "max(Tally_count(new_tally(value)) * 0 + unfinished()) from count_to(99)") < 3
    assert rows(db, "select Tally_size(Tally(3)), Tally_at(Tally(3), 0)") == [(3, 1)]
    assert value(db, "Tally_at(Tally(3), 3)") is None
    assert value(db, "group_concat(Tally_count(value)) from tallies(3)") == "1,2,3"
    assert "must be a Tally handle, not 1" in error(db, "select Tally_count(1)")


def test_a_counted_handle_passes_to_a_function_that_is_not_parallel(work, plugin):
    assert work.output("sqlite3", ":memory:", f".load '{EXTENSION}'",
                       f"select 1 where not tenon_load('{plugin}')",
                       "select Tally_count(Tally_scaled(Tally(4)))") == "40\n"


def test_calls_that_differ_only_in_a_counted_handle_are_told_apart(db):
    assert sorted(rows(db, "select * from Tally_up where self = Tally(1) or self = Tally(2)")) == [
        (1,), (1,), (2,)]


def test_parallel_functions_run_at_once_on_two_connections(plugin):
    def meet(_):
        connection = connect()
        connection.execute("select tenon_load(?)", [str(plugin)])
        return rows(connection, "select meeting(meet(value), '[1]') from meetings()")

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(meet, range(2))) == [[(1,)]] * 2
