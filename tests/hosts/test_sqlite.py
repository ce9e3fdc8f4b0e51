"""The SQLite host, through Python's sqlite3 module."""
import json
import random
import sqlite3

import pytest
from hosts.querying import EXTENSION, connect, error, rows, value


@pytest.fixture
def db(specimen):
    connection = connect()
    connection.execute("select tenon_load(?, 't_')", [str(specimen)])
    yield connection
    connection.close()


def test_values_keep_their_types(db):
    for sent in (None, -2 ** 63, 0.1, "", "caf\u00e9\0!"):
        assert repr(value(db, "t_same(?)", sent)) == repr(sent)
    assert value(db, "t_raw(?)", b"\xff\0") == b"\xff\0"
    assert value(db, "t_raw('')") == b""
    assert value(db, "t_power(2, 70)") == str(2 ** 70)


def test_structures_are_json(db):
    assert json.loads(value(db, "t_assortment()")) == {"set": [1], "point": {"x": .5, "y": 'a"\n'}}
    assert value(db, "t_nest(3)") == "[[[]]]"
    assert value(db, "t_pair(x'c3a9')") == '["\u00e9","\u00e9"]'
    for bad in "x'ff'", "x'eda080'", "cast(x'c3' as text)":
        assert "not valid UTF-8" in error(db, f"select t_pair({bad})")
    assert "cyclic" in error(db, "select t_nest()")
    assert "nests more than 1000" in error(db, "select t_nest(100000)")


def test_a_real_in_json_reads_back_exactly_as_a_key_or_a_value(db, work):
    plugin = work.plugin("""
        function entry(x)
            body {
                struct descrip entries;
                create_table(0, 0, &entries);
                table_insert(&entries, &x, &x, 1);
                return entries;
            }
        end""")
    db.execute("select tenon_load(?)", [str(plugin)])
    rolls = random.Random(1)
    for real in (rolls.uniform(-1, 1) * 10. ** rolls.randint(-320, 308) for _ in range(20000)):
        (key, member), = json.loads(value(db, "entry(?)", real)).items()
        assert repr(float(key)) == repr(member) == repr(real)
    for real, text in {0.1: "0.1", -2.0: "-2.0", 1e100: "1e+100"}.items():
        assert value(db, "entry(?)", real) == f'{{"{text}":{text}}}'


def test_failure_is_null_unless_it_has_a_reason(db):
    assert value(db, "t_refuse('plain')") is None
    assert error(db, "select t_refuse('reason')") == "t_refuse: out of luck"
    assert rows(db, "select * from t_one_then('plain')") == [(1,)]
    assert "out of luck" in error(db, "select * from t_one_then('reason')")


@pytest.mark.parametrize("how, text", [("error", "Invalid value"), ("fatal", "beyond saving")])
def test_an_error_ends_the_statement_and_nothing_else(db, how, text):
    assert text in error(db, "select t_refuse(?)", how)
    assert text in error(db, "select * from t_one_then(?)", how)
    assert value(db, "t_unfinished()") == 0


def test_a_function_that_is_not_pure_runs_for_every_row(db):
    assert len(set(rows(db, "select t_serial() from t_span(1, 5)"))) == 5


def test_arguments_are_hidden_columns(db):
    assert rows(db, "select * from t_span(2)") == [(2,), (3,)]
    assert rows(db, 'select value, "from" from t_span where "from" is 3') == [(3, 3)]
    assert rows(db, "select * from t_each(1, 2.5, 'a')") == [(1,), (2.5,), ("a",)]
    assert rows(db, "select word, position from t_located('a be')") == [("a", 1), ("be", 3)]
    assert "'from' must be an integer, not left out" in error(db, "select * from t_span")


@pytest.mark.parametrize("condition, expected", [
    ('"from" = 1 and "to" = 2 or "from" = 5 and "to" = 6', [1, 2, 5, 6]),
    ('"from" = 1 and value < 3 or "from" = 1 and value > 1', [1, 2, 3]),
    (" or ".join(f'"from" = {n} and "to" = {n}' for n in range(40)), list(range(40))),
    ('"from" in (2, 3) and (value = 2 or value = 3)', [2, 3, 3])], ids=range(4))
def test_alternatives_are_separate_calls_and_lose_no_rows(db, condition, expected):
    assert sorted(n for n, in rows(db, f"select value from t_span where {condition}")) == expected


@pytest.mark.parametrize("source", [
    't_span(1) where "to" > 5', 't_span(1) where "to" + 0 = 5',
    "t_each where args_1 = 1 or args_2 = 2",
    '(select 2 n union select 3) left join t_span(1) where "to" + 0 = n'])
def test_an_argument_that_is_tested_but_not_given_is_an_error(db, source):
    assert "no value to pass" in error(db, f"select value from {source}")


def test_many_constraints_never_hide_the_rows(db):
    assert len(rows(db, f"select * from t_each({'1, ' * 15} t_ballast(1))")) == 16
    assert "cannot be NULL" in error(db, f"select * from t_each({'1, ' * 15} null) where value > 0")


def test_outer_joins_and_subqueries(db):
    db.executescript("create table t(n); insert into t values (0), (2)")
    assert rows(db, "select * from t left join t_span(1, n)") == [(0, None), (2, 1), (2, 2)]
    assert rows(db, "select (select sum(value) from t_span(1, n)) from t") == [(None,), (3,)]
    assert rows(db, "select n from t where n in (select value from t_span(1))") == [(2,)]


def test_joins_work_in_either_order(db):
    db.executescript("create table t(n); insert into t values (1), (2)")
    for tables in ("t, t_span(1, t.n)", "t_span(1, t.n), t"):
        assert rows(db, f"select n, value from {tables} order by 1, 2") == [(1, 1), (2, 1), (2, 2)]
    assert len(rows(db, "select * from t_span(1, 3) a, t_span(a.value, 3)")) == 6


def test_limit_runs_the_cleanup(db):
    assert rows(db, "select t_unfinished() from t_span(1, 1e15) limit 1") == [(1,)]
    assert value(db, "t_unfinished()") == 0


def test_a_last_row_outlasts_a_cleanup_that_collects(db, work):
    plugin = work.plugin("""
        function last(C_integer n)
            body {
                if (n == 0)
                    suspend nulldesc;
                return C_string buffprintf("%0500d", (int)n);
            }
            cleanup {
                struct descrip junk;
                for (int i = 0; i < 1000000; i++)
                    cstr2string("overwritten", &junk);
            }
        end""")
    db.execute("select tenon_load(?, 'late_')", [str(plugin)])
    assert rows(db, "select * from late_last(1)") == [("1".zfill(500),)]


def test_a_handle_passes_from_one_function_to_another(db):
    assert value(db, "t_Tally_add(t_tally(4), 3)") == 7
    assert rows(db, "select * from t_Tally_upto(t_tally(2))") == [(1,), (2,)]
    assert "must be a Tally handle" in error(db, "select t_Tally_add(1, 1)")


@pytest.mark.parametrize("source, expected", [
    ("t_Tally_upto where self = t_tally(1) or self = t_tally(2)", [1, 1, 2]),
    ("t_Tally_upto where self = t_tally(1) and value > 0 or self = t_tally(2) and value < 9",
     [1, 1, 2]),
    pytest.param("(select 1 n union select 2) right join t_Tally_upto(t_tally(3)) on n = value",
                 [1, 2, 3], marks=pytest.mark.newest)])
def test_calls_that_differ_only_in_a_handle_are_told_apart(db, source, expected):
    assert sorted(n for n, in rows(db, f"select value from {source}")) == expected


def test_alternative_patterns_keep_the_matches_of_both(db):
    db.execute("select tenon_load('regex', 're_')")
    assert value(db, """count(*) from re_Regex_find
        where self = re_compile('a') and subject = 'ab'
           or self = re_compile('b') and subject = 'ab'""") == 2


@pytest.mark.parametrize("condition", [
    "self in (t_tally(1), t_tally(2))", "self = t_tally(1) and self = t_tally(1)",
    "self = t_tally(3) and value < 3 or self = t_tally(3) and value > 1"])
def test_a_handle_that_sqlite_would_store_or_compare_is_an_error(db, condition):
    assert "handle" in error(db, f"select * from t_Tally_upto where {condition}")


def test_text_that_looks_like_a_number_stays_text(db):
    sent = [("007",), ("1.0",), ("7",)]
    assert sorted(rows(db, "select value from t_each where args_1 in ('007', '1.0', '7')")) == sent
    db.execute("create table t as select args_1 from t_each('007')")
    assert rows(db, "select * from t") == [("007",)]


def test_a_collation_does_not_change_an_argument(db):
    db.executescript("create table t(s collate nocase); insert into t values ('a'), ('A')")
    for source in ("t, t_each(s)", "t join t_each on s = args_1",
                   "t_each where args_1 in (select s from t)"):
        assert sorted(rows(db, f"select value from {source}")) == [("A",), ("a",)]


def test_an_argument_that_is_null_selects_the_default(db):
    assert rows(db, 'select * from t_span where "from" = 2 and "to" is null') == [(2,), (3,)]


def test_queries_agree_with_a_real_table_of_every_call(db):
    db.executescript("""
        create table t(n integer); insert into t values (0), (1), (2), (2), (4);
        create table calls as select s.value, s."from", s."to"
            from t_span(0, 4) a, t_span(0, 4) b, t_span(a.value, b.value) s""")
    rolls = random.Random(1)

    def pick(*forms):
        return rolls.choice(forms).format(*rolls.choices(["0", "1", "2", "3", "4", "n"], k=3))

    def call():
        given = "= {}", "is {}", "in ({}, {}, {})", "in (select n from t)"
        extra = pick("", "", " and value > {}", " and value in ({}, {})", ' and "to" != {}')
        return f'"from" {pick(*given)} and "to" {pick(*given)}{extra}'

    for _ in range(400):
        calls = " or ".join(call() for _ in range(rolls.randint(1, 3)))
        query = pick(
            "select n, value from t, @ where # order by 1, 2",
            "select n, value from @ join t on # order by 2 desc, 1 limit 5 offset 2",
            'select n, value, "from" from t left join @ on # order by 1, 2, 3',
            "select distinct n, value from t cross join @ where # order by 1, 2",
            "select (select total(value) from @ where #) from t",
            "select (select count(*) from (select 1 from @ where # limit 3 offset 1)) from t",
            "select n from t where exists (select 1 from @ where #) order by 1",
            "select n from t where n not in (select value from @ where #)").replace("#", calls)
        expected = rows(db, query.replace("@", "calls"))
        assert rows(db, query.replace("@", "t_span")) == expected, query


@pytest.mark.parametrize("call", ["t_serial()", '"T_SERIAL"/**/ ()', "tenon_load('./absent.so')"])
@pytest.mark.parametrize("schema, use", [
    ("create view v as select {}", "select * from v"),
    ("create table t(x); create trigger g after insert on t begin select {}; end",
     "insert into t values (1)"),
    ("create table t(x, y default ({}))", "insert into t(x) values (1)"),
    ("create table t(x check ({}))", "insert into t values (1)"),
    ("create table t(x check ({})); pragma ignore_check_constraints = 1;"
     "insert into t values (1); pragma ignore_check_constraints = 0", "pragma integrity_check"),
    ("create table t(x check ({})); pragma ignore_check_constraints = 1;"
     "insert into t values (1); pragma ignore_check_constraints = 0",
     "select * from pragma_quick_check"),
])
def test_a_schema_cannot_call_what_is_not_pure(db, schema, use, call):
    before = value(db, "t_serial()")
    # A pragma that is read as a table passes on its error's code, but not its text.
    with pytest.raises(sqlite3.Error, match="unsafe use" + "|logic error" * ("pragma_" in use)):
        db.executescript(schema.format(call))
        rows(db, use)
    assert value(db, "t_serial()") == before + 1


@pytest.mark.parametrize("schema", ["create table t(x, y as ({}))",
                                    "create table t(x); create index i on t({})"])
def test_an_index_or_a_generated_column_cannot_load(db, schema):
    with pytest.raises(sqlite3.Error, match="unsafe use"):
        db.executescript(schema.format("tenon_load(x)") + "; insert into t(x) values ('absent')")


def test_a_schema_may_use_what_is_pure(db):
    db.executescript("""
        pragma trusted_schema = 0;
        create view v as select t_plus(value) from t_span(3);
        create view w as select * from t_each(1);
        create table t(x check (t_plus(x) > 0), t_serial)""")
    assert rows(db, "select * from v") == [(4,)]
    assert "unsafe use" in error(db, "select * from w")
    assert len(rows(db, "insert into t values (1, t_serial()) returning x")) == 1


def test_an_existing_function_is_never_replaced(specimen):
    db = connect()
    db.create_function("PLUS", 2, lambda a, b: "mine")
    message = error(db, "select tenon_load(?)", str(specimen))
    assert "plus" in message and "count" in message and "prefix" in message
    assert value(db, "plus(1, 2)") == "mine"
    assert "no such function" in error(db, "select same(1)")


@pytest.mark.parametrize("name", ["json_each", "JSON_TREE", "pragma_table_info"])
def test_a_table_that_sqlite_registers_on_first_use_is_never_replaced(name, work):
    plugin = work.plugin(f"function {name}(s) body {{ suspend s; fail; }} end")
    db = connect()
    db.execute(f"create table {name}(x)")
    assert f"{name}: already defined" in error(db, "select tenon_load(?)", str(plugin))
    db.execute(f"alter table {name} rename to t")
    assert value(db, "count(*) from json_each('[1, 2]')") == 2
    assert value(db, "name from pragma_table_info('t')") == "x"


def test_loading_again_changes_nothing(db, specimen):
    db.load_extension(EXTENSION)
    assert value(db, "tenon_load(?, 't_')", str(specimen)) > 10
    assert value(db, "t_plus(1)") == 2


def test_a_missing_library_is_named(db):
    assert "absent.so" in error(db, "select tenon_load('./absent.so')")
    assert "prefix" in error(db, "select tenon_load('x', 'a b')")


def test_json_goes_both_ways(db):
    assert value(db, "json_object('k', t_pair(1))") == '{"k":[1,1]}'
    assert value(db, "json_group_array(value) from t_each(1, t_pair(2))") == "[1,[2,2]]"
    assert value(db, "t_pair('[1]')") == '["[1]","[1]"]'
    assert value(db, "t_sizes(?, ?)", ' {"a": 1, "b": {}} ', "[1, 2, 3]") == 23
    members = [2 ** 70, -0.1, 1e-300, "\0\n\\\U0001F600", None, False, {"": [[]]}]
    assert json.loads(value(db, "t_listed(?)", json.dumps(members, indent=1))) == members
    assert value(db, "t_listed(?)", "[" * 1000 + "]" * 1000) == "[" * 1000 + "]" * 1000


@pytest.mark.parametrize("text, cause", [
    ("[1,]", "a value at byte 4"), ("[1 2]", "a comma"), ("[01]", "a comma"), ("[] x", "the end"),
    ("[1.]", "a digit"), ("[1e999]", "a smaller number"), ('["a', "a closing quote"),
    ('["\\ud800"]', "surrogate"), ('["\\u12"]', "hexadecimal"), ("[{1:2}]", "a key"),
    ('[{"a":1,"a":2}]', "two keys"), ("[" * 1001, "1000 deep")], ids=lambda text: text[:16])
def test_bad_json_is_refused_with_its_cause(db, text, cause):
    message = error(db, f"select t_listed('{text}')")
    assert message.startswith("listed: argument 'items': ") and cause in message


def test_null_skips_only_a_pure_functions_converted_parameter(db):
    assert rows(db, "select t_width(null), t_pair(null)") == [(None, "[null,null]")]
    assert "must be text, not NULL" in error(db, "select t_refuse(null)")
    assert rows(db, "select * from t_each(1, null)") == []
