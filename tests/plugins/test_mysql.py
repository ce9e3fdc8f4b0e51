"""The mysql plugin, against a real server."""
import socket
import struct
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness import BUILD, SOURCE, python_host

tenon = python_host()
MANY = "select seq from seq_1_to_20000"


@pytest.fixture
def connect(mariadb_socket):
    return lambda: tenon.load("mysql").connect(user="tester", database="scratch",
                                               socket=mariadb_socket)


@pytest.fixture
def db(connect):
    with connect() as connection:
        yield connection


def test_values_keep_their_types_and_are_never_sql(db):
    db.execute("create temporary table t(id serial, i bigint, u bigint unsigned, r double,"
               " d decimal(30, 2), t datetime, s longtext, b blob)")
    values = [-2 ** 63, 2 ** 64 - 1, 0.1, "12345678901234567890123.45", "2001-02-03 04:05:06",
              "'); drop table t; -- \U0001F600" * 9000, b"\xff\0"]
    insert = db.prepare("insert into t values (null, ?, ?, ?, ?, ?, ?, ?)")
    assert (insert.execute(*values), insert.execute(*[None] * 5, "", ""), db.last_id()) == (1, 1, 2)
    assert list(db.rows("select * from t")) == [[1, *values], [2, *[None] * 5, "", b""]]
    assert list(db.rows("select ?, ?, b'1000001', 1.5", b"x", "x")) == [
        [b"x", "x", b"A", "1.5"]]


@pytest.mark.parametrize("arguments, message", [
    (["selec 1"], r"\(mysql=1064\)"), (["select ?"], "1 placeholders"),
    (["select ?", []], "Invalid type"),
    (["select (select 1 union select 2 where seq = 9000) from seq_1_to_9999"], "more than 1 row")])
def test_an_error_is_never_the_end_of_the_rows(db, arguments, message):
    for run in (db.execute, lambda *given: list(db.rows(*given))):
        with pytest.raises(tenon.Error, match=message):
            run(*arguments)
    assert list(db.rows("select 1")) == [[1]]


def test_a_connection_is_busy_until_its_rows_are_abandoned(db):
    statement = db.prepare(MANY)
    rows = statement.rows()
    assert next(rows) == [1]
    with pytest.raises(tenon.Error, match="busy"):
        db.execute("do 1")
    rows.close()
    assert next(statement.rows()) == [1]


def test_closing_another_statement_does_not_cut_the_rows_short(db):
    other, rows = db.prepare("select 1"), db.rows(MANY)
    next(rows)
    other.close()
    assert sum(1 for _ in rows) == 19999
    assert db.execute("do 1") == 0


def test_a_statement_outlives_its_connection_safely(db):
    statement = db.prepare(MANY)
    rows = statement.rows()
    next(rows)
    db.close()
    rows.close()
    with pytest.raises(tenon.Error, match="Already closed"):
        statement.execute()
    statement.close()


def test_a_procedures_later_results_are_read_and_its_errors_kept(db):
    block = "begin not atomic select 1; select 2; {} end"
    assert list(db.rows(block.format(""))) == [[1]]
    with pytest.raises(tenon.Error, match="mysql=1644"):
        list(db.rows(block.format("signal sqlstate '45000';")))


def test_an_error_among_a_later_results_rows_is_kept(db):
    failing = "select (select 1 union select 2 where seq = 9000) from seq_1_to_9999"
    with pytest.raises(tenon.Error, match="more than 1 row"):
        db.execute(f"begin not atomic select 1; {failing}; end")
    assert list(db.rows("select 1")) == [[1]]


def test_a_statement_whose_table_has_changed_leaves_the_connection_usable(db):
    db.execute("create temporary table t select 1 x")
    statement = db.prepare("select * from t")
    db.execute("alter table t add y int")
    with pytest.raises(tenon.Error, match="prepare it again"):
        list(statement.rows())
    assert list(db.rows("select * from t")) == [[1, None]]


def test_other_threads_run_while_one_waits_for_the_server(db, connect):
    assert list(db.rows("select get_lock('turn', 0)")) == [[1]]
    with connect() as other, ThreadPoolExecutor() as pool:
        waiter = pool.submit(lambda: list(other.rows("select get_lock('turn', 30)")))
        while not list(db.rows("select 1 from information_schema.processlist"
                               " where state = 'User lock'")):
            assert not waiter.done()
        db.execute("do release_lock('turn')")
        assert waiter.result() == [[1]]


def test_a_write_is_finished_before_its_first_row(db):
    db.execute("create temporary table t(x int unique)")
    with pytest.raises(tenon.Error, match="Duplicate"):
        next(db.rows("insert into t select seq % 9000 from seq_1_to_9001 returning x"))
    insert = db.prepare("insert into t values (?), (?) returning x")
    assert list(insert.rows(1, False)) == [[1], [0]]


def test_the_last_id_outlasts_other_statements(db):
    db.execute("create temporary table t(id serial) auto_increment = 10000000000000000000")
    db.execute("insert into t values ()")
    db.execute("update t set id = 1")
    assert (list(db.rows("select * from t")), db.last_id()) == ([[1]], 10 ** 19)


@pytest.mark.parametrize("finish", [list, lambda rows: rows.close()], ids=["read", "abandoned"])
def test_a_server_that_goes_away_is_an_error_and_not_the_end(db, connect, finish):
    [[number]] = db.rows("select connection_id()")
    statement = db.prepare("/* endless */ (select seq from seq_1_to_9999999999)")
    rows = statement.rows()
    next(rows)
    with connect() as other:
        other.execute(f"kill {number}")
    with pytest.raises(tenon.Error, match="mysql="):
        finish(rows)
        statement.execute()
    with pytest.raises(tenon.Error, match="mysql=20"):
        db.execute("do 1")


def test_a_server_that_goes_away_between_results_is_an_error(db):
    with pytest.raises(tenon.Error, match="mysql="):
        list(db.rows("begin not atomic select 1; select 2; kill connection_id(); end"))


@pytest.mark.parametrize("wide", [2 ** 63 + 10, 2 ** 64 - 2])
def test_an_unsigned_integer_is_not_rounded(db, wide):
    assert list(db.rows("select ?, ? - 1, ? - ?", wide, wide, wide, wide - 5)) == [
        [wide, wide - 1, 5]]
    db.execute("create temporary table t(u bigint unsigned) select 1 u")
    db.execute("update t set u = u + ?", wide)
    assert list(db.rows("select u from t")) == [[wide + 1]]


@pytest.mark.parametrize("wide", [2 ** 64, -2 ** 63 - 1, 10 ** 64 + 2, -10 ** 64])
def test_a_wider_integer_is_a_decimal(db, wide):
    assert list(db.rows("select ?, ? - 1", wide, wide)) == [[str(wide), str(wide - 1)]]
    with pytest.raises(tenon.Error, match="65 digits"):
        db.execute("do ?", wide * 10 ** 50)


def test_returning_counts_its_rows_and_sets_the_last_id(db):
    db.execute("create temporary table t(id serial, x int)")
    for sql, count, last_id in [
            ("insert into t values (null, 0)", 1, 1),
            ("insert into t values (null, 0) returning id", 1, 2),
            ("# two\n INSERT into t values (null, 0), (null, 0) returning x", 2, 3),
            ("replace into t values (50, 0) returning *", 1, 50),
            ("delete from t where id < 4 returning id", 3, 50), ("select * from t", 0, 50)]:
        assert (db.execute(sql), db.last_id()) == (count, last_id), sql
    assert (next(db.prepare("insert into t(x) values (?) returning x").rows(7)), db.last_id()) == (
        [7], 51)


def test_a_procedure_gives_all_its_results_its_count_and_its_id(db):
    db.execute("create temporary table t(id serial)")
    block = "begin not atomic select 1; select 'a', 2.5e0 union select 'bc', null; {} end"
    statement = db.prepare(block.format("select * from t;"))
    assert statement.results() == statement.results() == [[[1]], [["a", 2.5], ["bc", None]], []]
    assert (db.results("do 1"), db.results("select ?", 1)) == ([], [[[1]]])
    assert db.execute(block.format("insert into t values (), ();")) == 2
    assert db.last_id() == 1
    with pytest.raises(tenon.Error, match="mysql=1644"):
        db.results(block.format("signal sqlstate '45000';"))


@pytest.mark.parametrize("password, proof", [(None, 20), ("", 0), ("given", 20)])
def test_the_default_password_is_the_client_librarys(monkeypatch, tmp_path, password, proof):
    def length_of_proof():
        greeting = (b"\x0a5.7.0\0\1\0\0\0abcdefgh\0" + struct.pack("<HBHHB", 0xA20F, 45, 2, 8, 21)
                    + bytes(10) + b"ijklmnopqrst\0mysql_native_password\0")
        with server.accept()[0] as client:
            client.sendall(struct.pack("<I", len(greeting)) + greeting)
            return client.recv(4096)[36:].partition(b"\0")[2][0]

    monkeypatch.setenv("MYSQL_PWD", "dummy")
    monkeypatch.chdir(tmp_path)  # The path of a socket must be short.
    with socket.socket(socket.AF_UNIX) as server, ThreadPoolExecutor() as pool:
        server.settimeout(60)
        server.bind("mock")
        server.listen()
        sent = pool.submit(length_of_proof)
        with pytest.raises(tenon.Failure):
            tenon.load("mysql").connect(user="u", password=password, socket="mock")
        assert sent.result() == proof


def test_sigpipe_is_left_as_it_was_and_never_ends_the_host(work, mariadb_tls_socket):
    work.write("lost.py", """if True:
        import signal, sys, tenon
        def signals():
            return [line for line in open("/proc/self/status") if line[:6] in ("SigIgn", "SigBlk")]
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        mysql = tenon.load("mysql")
        before = signals()
        for tls in True, False:
            for use in "execute", "close":
                db, killer = (mysql.connect(socket=sys.argv[1], tls=tls) for _ in range(2))
                statement = db.prepare("select connection_id()")
                [[number]] = statement.rows()
                killer.execute(f"kill {number}")
                while list(killer.rows("select 1 from information_schema.processlist where id = ?",
                                       number)):
                    pass
                try:
                    getattr(statement, use)()
                    db.execute("do 1")
                except tenon.Error:
                    print("lost")
                db.close()
        assert signals() == before""")
    assert work.output(sys.executable, "lost.py", mariadb_tls_socket, env={
        "PYTHONPATH": str(BUILD / "lib/python"), "SSL_CERT_FILE": "cert.pem"}) == "lost\n" * 4


def test_a_child_process_does_not_inherit_the_connection(work, connect):
    def inherited():
        return work.output("ls", "-l", "/proc/self/fd", close_fds=False).count("socket:")
    before = inherited()
    with connect():
        assert inherited() == before


def test_connecting_fails_with_a_reason(tmp_path, mariadb_socket):
    with pytest.raises(tenon.Failure, match="mysql=2002"):
        tenon.load("mysql").connect(socket=tmp_path / "none")
    with pytest.raises(tenon.Failure, match="SSL"):
        tenon.load("mysql").connect(socket=mariadb_socket, tls=True)


def test_the_example(work, mariadb_socket):
    assert work.output("tenon", "run", SOURCE / "examples/plugins/mysql.icn", mariadb_socket,
                       "tester", "scratch") == "4 16\n5 25\n"
