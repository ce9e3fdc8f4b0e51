"""The sqlite plugin."""
import contextlib
import decimal
import sqlite3
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import BUILD, SOURCE, python_host

tenon = python_host()


@pytest.fixture
def db(tmp_path):
    with tenon.load("sqlite").open(tmp_path / "a b.db") as database:
        assert database.execute("create table t(x unique); insert into t values (1), (2) -- ;") == 2
        yield database


@pytest.fixture
def other(db, tmp_path):
    """Another program's connection to the same file."""
    with contextlib.closing(sqlite3.connect(tmp_path / "a b.db", isolation_level=None,
                                            check_same_thread=False)) as connection:
        yield connection


def column(db, sql="select x from t", *values):
    return [value for value, in db.rows(sql, *values)]


def test_values_are_bound_and_never_sql(db):
    values = [None, -2 ** 63, 0.5, "", "'); drop table t; --\0\u00e9"]
    assert list(db.rows("select ?, ?, ?, ?, ?", *values)) == [values]
    assert list(db.records("select :a a, @b b, x'' c", {"a": True, "b": 2 ** 70})) == [
        {"a": 1, "b": str(2 ** 70), "c": b""}]
    assert (db.execute("insert into t values (?)", 9), db.last_rowid()) == (1, 3)


@pytest.mark.parametrize("data", [b"", b"x", b"\x89\0\xff", bytes(100_000)], ids=len)
def test_bytes_are_blobs(db, other, data):
    other.execute("insert into t values (?)", [data])
    assert list(db.rows("select count(*) from t where x = ?", data)) == [[1]]
    assert list(db.rows("select ?, ?, ?", bytearray(data), memoryview(data), "x")) == [
        [data, data, "x"]]
    assert list(db.records("select :x x", {"x": data})) == [{"x": data}]
    db.define("longer", lambda blob: blob + b"\xff")
    db.execute("insert into t values (longer(?))", data)
    assert other.execute("select x from t where rowid = 4").fetchall() == [(data + b"\xff",)]


@pytest.mark.filterwarnings("error")
def test_the_class_opens_a_database_and_takes_a_numpy_boolean():
    import numpy
    with tenon.load("sqlite").Database(":memory:", numpy.False_) as db:
        assert db.execute("create table t(x)") == 0


def test_a_blob_is_a_string_in_icon_and_is_a_blob_again_when_it_is_bound(work):
    done = work.icon("""
        import io, lang
        procedure main()
           local db, blob
           db := Proc.load(Files.find_native_lib("sqlite"), "open")(":memory:")
           blob := db.rows("select x'6162'")[1]
           every write(image(blob) | !db.rows("select typeof(?), typeof(?)", blob, blob || "c"))
        end""")
    assert (done.stdout, done.stderr) == ('"ab"\nblob\ntext\n', "")


@pytest.mark.parametrize("arguments, message", [
    (["selec 1"], "syntax error"), (["select ?"], "1 placeholders, and was given 0"),
    (["select ?", 1, 2], "given 2"), (["select :a", {}], ":a"), (["select ?", []], "Invalid type"),
    (["select ?; delete from t", 1], "One SQL statement"),
    (["insert into t values (1)"], r"UNIQUE.*\(sqlite=2067\)"),
    (["select abs(x - 2 - 9223372036854775807 - 1 + 2 * (2 - x)) from t"], "overflow")])
def test_an_error_is_never_the_end_of_the_rows(db, arguments, message):
    for run in (db.execute, lambda *given: list(db.rows(*given))):
        with pytest.raises(tenon.Error, match=message):
            run(*arguments)
    assert column(db) == [1, 2]


def test_one_query_can_run_inside_itself(db):
    query = "select x from t"
    assert [a + b for a, in db.rows(query) for b, in db.rows(query)] == [2, 3, 3, 4]
    assert [column(db, f"select {i % 20}") for i in range(60)] == [[i % 20] for i in range(60)]


def test_an_abandoned_query_releases_its_lock(db):
    rows = db.rows("select x from t")
    next(rows)
    with pytest.raises(tenon.Error, match="locked"):
        db.execute("drop table t")
    rows.close()
    db.execute("drop table t")


def test_closing_under_a_query_ends_it_with_an_error(db):
    rows = db.rows("select x from t")
    next(rows)
    db.close()
    with pytest.raises(tenon.Error, match="Already closed"):
        next(rows)


def test_transactions_commit_or_undo_and_nest(db):
    def insert_then_raise(exception):
        def work(database):
            database.execute("insert into t values (99)")
            raise exception
        return work

    def outer(database):
        with pytest.raises(KeyError):
            database.transaction(insert_then_raise(KeyError))
        return database.execute("insert into t values (3)")

    assert db.transaction(outer) == 1
    with pytest.raises(tenon.Error, match="rolled back"):
        db.transaction(insert_then_raise(tenon.Failure))
    assert column(db) == [1, 2, 3]
    db.execute("begin; commit")


def test_a_commit_that_is_refused_is_undone(db):
    db.execute("create table child(x references t(x) deferrable initially deferred)")
    with pytest.raises(tenon.Error, match="FOREIGN KEY"):
        db.transaction(lambda database: database.execute("insert into child values (7)"))
    assert column(db, "select x from child") == []


def test_sql_functions_call_back(db):
    db.define("describe", lambda *values: repr(values))
    db.define("total_of_t", lambda: sum(column(db)))
    db.define("broken", lambda x: 1 // (2 - x))
    tenon.collect()
    assert column(db, "select describe(x, 0.5, 'a', null) || total_of_t() from t limit 1") == [
        "(1, 0.5, 'a', None)3"]
    with pytest.raises(ZeroDivisionError):
        column(db, "select broken(x) from t")
    with pytest.raises(tenon.Error, match="unsafe use"):
        db.execute("create view v as select describe(); select * from v")


def test_no_value_is_quietly_changed(db):
    db.define("odd", lambda n: n % 2 == 1)
    assert column(db, "select x from t where not odd(x)") == [2]
    exact = "12345678901234567890.12"
    assert list(db.rows("select ?, ?", False, decimal.Decimal(exact))) == [[0, exact]]
    assert column(db, "select :flag", {"flag": False}) == [0]
    with pytest.raises(ValueError):
        db.execute("insert into t values (?)", float("nan"))


def test_a_function_that_fails_with_a_reason_is_only_null(db):
    def absent(_):
        raise tenon.Failure("not there")
    db.define("absent", absent)
    assert column(db, "select x from t where absent(x)") == []


def test_a_write_is_committed_or_refused_before_its_first_row(db):
    db.execute("create table u(x references t(x) deferrable initially deferred)")
    assert next(db.rows("insert into u values (1), (2) returning x")) == [1]
    with pytest.raises(tenon.Error, match="FOREIGN KEY"):
        next(db.rows("insert into u values (7) returning x"))
    assert column(db, "select x from u") == [1, 2]


def test_nothing_runs_in_a_transaction_that_sqlite_has_rolled_back(db):
    def work(db):
        with pytest.raises(tenon.Error, match="UNIQUE"):
            db.execute("insert or rollback into t values (1)")
        return db.execute("insert into t values (3)")
    with pytest.raises(tenon.Error, match="already been ended"):
        db.transaction(work)
    assert column(db) == [1, 2]


def test_waiting_for_a_lock_lets_its_holder_finish(db, tmp_path):
    db.execute("begin; insert into t values (3)")
    with tenon.load("sqlite").open(tmp_path / "a b.db") as other, ThreadPoolExecutor() as pool:
        waiter = pool.submit(other.execute, "insert into t values (4)")
        time.sleep(0.1)
        db.execute("commit")
        assert waiter.result() == 1


def test_a_query_may_be_abandoned_while_its_connection_waits_for_a_lock(db, other):
    rows = db.rows("values (1), (2)")
    next(rows)
    other.execute("begin immediate")
    with ThreadPoolExecutor() as pool:
        waiter = pool.submit(db.execute, "insert into t values (3)")
        time.sleep(0.1)
        rows.close()
        other.rollback()
        assert waiter.result() == 1
    db.execute("drop table t")


def test_another_threads_work_is_not_undone_with_a_transaction(db):
    writer = threading.Thread(target=db.execute, args=["insert into t values (3)"])

    def work(_):
        writer.start()
        for _ in range(20):
            time.sleep(0.005)
            next(tenon.load("zlib").lines(__file__))  # Lets go of the runtime while it reads.
        raise KeyError
    with pytest.raises(KeyError):
        db.transaction(work)
    writer.join()
    assert column(db) == [1, 2, 3]


def test_execute_counts_only_the_rows_that_the_statement_changed_itself(db):
    assert db.execute("""create virtual table f using fts5(x); create table log(x);
        create table child(x references t(x) on delete cascade);
        create trigger note after insert on t begin insert into log values (1), (2); end""") == 0
    for sql, count in [
            ("insert into f values ('hello world')", 1), ("\ufeff/**/ INSERT into t values (3)", 1),
            ("with n(x) as (values (1), (1)) insert into child select x from n", 2),
            ("with n as (select 1) select * from n", 0), ("update t set x = x returning x", 3),
            ("begin; replace into f values ('again'); commit", 1), ("delete from t where x = 1", 1),
            ("create table copy as select * from t", 0), ("drop table t", 0)]:
        assert db.execute(sql) == count, sql


def test_a_transaction_that_reads_and_then_writes_waits_for_the_lock(db, other):
    other.execute("begin immediate")
    timer = threading.Timer(0.2, other.rollback)
    timer.start()
    assert db.transaction(lambda _: db.execute("insert into t values (?)", sum(column(db)))) == 1
    timer.join()


def test_a_function_may_run_statements_between_its_calls(db):
    db.define("copy", lambda x: db.execute(f"insert into u values ({x})"))
    db.execute("create table u(x)")
    assert (column(db, "select copy(x) from t"), column(db, "select x from u")) == ([1, 1], [1, 2])


def test_a_transaction_needs_no_right_to_write(db, tmp_path):
    db.execute("pragma query_only = on")
    with tenon.load("sqlite").open(tmp_path / "a b.db", readonly=True) as reader:
        assert reader.transaction(column) == db.transaction(column) == [1, 2]


def test_a_transaction_that_generates_is_run_to_its_end(db):
    def query(_):
        db.execute("insert into t values (3)")
        return db.rows("select x from t")

    def steps(ending):
        yield db.execute("delete from t where x = 1")
        yield db.execute("delete from t where x > 1")
        if ending:
            raise ending

    assert db.transaction(query) == [[1], [2], [3]]
    assert db.transaction(lambda _: db.rows("select x from t where x = 1")) == [[1]]
    assert db.transaction(lambda _: db.rows("select x from t where x = 9")) == []
    for ending, raised in (KeyError, KeyError), (tenon.Failure("no"), tenon.Error):
        with pytest.raises(raised):
            db.transaction(lambda _: steps(ending))
        assert column(db) == [1, 2, 3]
    assert (db.transaction(lambda _: steps(None)), column(db)) == ([1, 2], [])


def test_a_transaction_that_suspends_in_icon_is_not_committed_half_way(work):
    done = work.icon("""
        import io, lang
        procedure transfer(db)
           suspend db.execute("update account set money = money - 100 where id = 1")
           return db.execute("update account set money = money + 100 where id = 2")
        end
        procedure main()
           local db
           db := Proc.load(Files.find_native_lib("sqlite"), "open")(":memory:")
           db.execute("create table account(id, money)")
           db.execute("insert into account values (1, 100), (2, 0)")
           db.transaction(transfer)
           every write(db.rows("select money from account")[1])
        end""")
    assert (done.stdout, done.stderr) == ("0\n100\n", "")


@pytest.mark.posix
def test_a_transaction_that_yields_in_lua_is_not_committed_half_way(work):
    work.write("move.lua", """
        local db = require("tenon").load("sqlite").open(":memory:")
        db:execute("create table account(id, money); insert into account values (1, 100), (2, 0)")
        local task = coroutine.create(function()
          db:transaction(function()
            db:execute("update account set money = money - 100 where id = 1")
            coroutine.yield()
            return db:execute("update account set money = money + 100 where id = 2")
          end)
        end)
        while coroutine.status(task) ~= "dead" do coroutine.resume(task) end
        for row in db:rows("select sum(money) from account") do print(row[1]) end""")
    assert work.output("lua5.4", "move.lua", env={"LUA_CPATH": f"{BUILD}/lib/lua/?.so"}) == "100\n"


@pytest.mark.posix
def test_false_in_lua_is_0_as_a_parameter_and_as_a_result(work):
    work.write("flags.lua", """
        local db = require("tenon").load("sqlite").open(":memory:")
        db:define("odd", function(x) return x % 2 == 1 end)
        for row in db:rows("select quote(?), quote(odd(2)), quote(odd(3))", false) do
          print(table.concat(row, " "))
        end""")
    env = {"LUA_CPATH": f"{BUILD}/lib/lua/?.so"}
    assert work.output("lua5.4", "flags.lua", env=env) == "0 0 1\n"


def test_an_sql_function_that_generates_is_finished_and_has_one_result(db):
    finished = []

    def count(n):
        yield from range(1, n + 1)
        finished.append(n)
    db.define("upto", count)
    assert (list(db.rows("select upto(1), upto(0)")), sorted(finished)) == ([[1, None]], [0, 1])
    with pytest.raises(tenon.Error):
        db.execute("update t set x = upto(2) + 5 where x = 1")
    assert column(db) == [1, 2]


@pytest.mark.parametrize("read_first", [False, True], ids=["defined first", "schema read first"])
@pytest.mark.parametrize("schema, sql", [
    ("create table u(x check(effect(x)))", "insert into u values (5)"),
    ("create table u(x check(EFFECT(x)))", "insert into u values (effect(5))"),
    ("create table u(x check(effect(x))); insert into u values (5)", "pragma integrity_check"),
    ("create table u(x default (effect(5)))", "insert into u default values"),
    ("create table u(x, y as (effect(x))); insert into u values (5)", "select y from u"),
    ("create index i on t(effect(x))", "insert into t values (5)"),
    ("create table u(x check(effect(x)));"
     "create trigger g after delete on t begin insert into u values (5); end", "delete from t")])
def test_a_schema_cannot_call_a_function_that_has_effects(other, tmp_path, schema, sql, read_first):
    other.create_function("effect", 1, abs, deterministic=True)
    other.executescript(schema)
    calls = []
    with tenon.load("sqlite").open(tmp_path / "a b.db") as db:
        if read_first:
            column(db)
        db.define("effect", lambda x: calls.append(x) or 1)
        with pytest.raises(tenon.Error, match="unsafe use|malformed"):
            db.execute(sql)
    assert calls == []


def test_a_statement_that_is_prepared_again_cannot_be_made_to_call_one(db, other):
    db.define("effect", lambda x: x)
    db.execute("insert into t values (effect(?))", 3)
    other.create_function("effect", 1, abs)
    other.executescript("drop table t; create table t(x check(effect(x)))")
    with pytest.raises(tenon.Error, match="unsafe use"):
        db.execute("insert into t values (effect(?))", 3)


@pytest.mark.parametrize("sql, rows", [
    ("select Twice(twice(count(*))) from t having count(*) order by count(*)", [[8]]),
    ("; select x from t where 'b' regexp x", [[1], [2]]),
    ("select twice(x) from t union select 3 order by twice(x)", [[2], [3], [4]]),
    ("select sum(twice(x)) over (order by twice(x)) from t", [[2], [6]]),
    ("insert into t values (1) on conflict do update set x = twice(4) returning twice(x)", [[16]]),
    ("create table u as select twice(x) from t", [])])
def test_a_statement_may_call_any_function_itself(db, sql, rows):
    db.define("twice", lambda x: 2 * x).define("regexp", lambda *_: True)
    assert list(db.rows(sql)) == rows


def test_a_deterministic_function_may_be_in_the_schema(db):
    db.define("odd", lambda x: x % 2, deterministic=True)
    db.execute("pragma trusted_schema = off; create table u(x check(odd(x)))")
    with pytest.raises(tenon.Error, match="CHECK"):
        db.execute("insert into u select x from t")


def test_a_function_takes_the_place_of_another_at_once_and_releases_it(db):
    def first(_):
        return "first"
    gone = weakref.ref(first)
    assert column(db, "select lower('A')") == ["a"]
    db.define("lower", first)
    assert column(db, "select lower('A')") == ["first"]
    del first
    db.define("LOWER", lambda _: "second")
    tenon.collect()
    assert (column(db, "select lower('A')"), gone()) == (["second"], None)


def test_explain_does_not_name_an_index_that_was_dropped(db, other):
    db.execute("create table u(x)")
    for dropper in db, other:
        db.execute("create index i on u(x)")
        assert "INDEX" in str(list(db.rows("explain query plan select * from u where x = 1")))
        dropper.execute("drop index i")
        assert "INDEX" not in str(list(db.rows("explain query plan select * from u where x = 1")))


def test_a_query_sees_a_new_table_that_hides_an_attached_one(db):
    db.execute("attach ':memory:' as more; create table more.u as select 'attached'")
    assert column(db, "select * from u") == ["attached"]
    db.execute("create table main.u as select 'main'")
    assert column(db, "select * from u") == ["main"]


def test_columns_of_one_name_are_all_kept(db):
    assert list(db.records('select 1 x, 2 x, 3 "x:1", 4 x')) == [
        {"x": 1, "x:2": 2, "x:1": 3, "x:3": 4}]


def test_a_wide_integer_is_never_stored_rounded(db):
    db.execute("create table u(n integer)")
    db.define("wide", lambda: 2 ** 64 + 1)
    for arguments in ["insert into u values (?)", 2 ** 63 + 1], ["insert into u values (wide())"]:
        with pytest.raises(tenon.Error, match="beyond 64 bits"):
            db.execute(*arguments)
    assert column(db, "select n from u") == []


def test_opening_fails_with_a_reason(tmp_path):
    with pytest.raises(tenon.Failure, match="absent.db: unable to open"):
        tenon.load("sqlite").open(tmp_path / "absent.db", readonly=True)


def test_the_example(work):
    assert work.output("tenon", "run", SOURCE / "examples/plugins/sqlite.icn") == (
        "lap pal\ntenon nonet\n")
