"""Generators as Arrow streams, in the libraries that read them. test_dataframes.py runs this."""
import os
import resource
import signal
import threading
import time

import duckdb
import pandas
import polars
import pyarrow
import pytest
from harness import python_host

tenon = python_host()
lib = tenon.load(os.environ["COLUMNS_PLUGIN"])
read = pyarrow.RecordBatchReader.from_stream
twins = pytest.mark.parametrize("twin", ["_parallel", "_locked"])


def query(sql, results):
    return duckdb.connect().execute(sql).fetchall()


@twins
def test_every_library_reads_what_iterating_gives(twin):
    def rows():
        return getattr(lib, "rows" + twin)(6000, "é\0z")

    expected = [tuple(cell.tolist() if isinstance(cell, tenon.Array) else cell for cell in row)
                for row in rows()]
    table = pyarrow.table(rows())
    table.validate(full=True)
    assert [f"{field.name} {field.type}" for field in table.schema] == [
        "i int32", "odd bool", "name string", "raw binary", "parts list<item: float>",
        "bits list<item: bool>"]
    assert [tuple(row.values()) for row in table.to_pylist()] == expected
    assert polars.DataFrame(rows()).rows() == expected
    assert query("from results", rows()) == expected
    assert pandas.DataFrame.from_arrow(rows()).equals(table.to_pandas())


def test_nulls_no_rows_and_a_generator_that_has_begun():
    assert pyarrow.table(lib.gaps()).to_pydict() == {"x": [1.5, None], "n": [None, 2]}
    assert pyarrow.table(lib.count_parallel(0)).schema.types == [pyarrow.int64()]
    begun = lib.each("a", "é", None)
    assert next(begun) == "a" and pyarrow.table(begun).to_pydict() == {"value": ["é", None]}


@pytest.mark.parametrize("wrong, wanted", [(1, "text"), (b"\xff", "UTF-8")])
def test_text_has_to_be_text(wrong, wanted):
    reader = read(lib.each("a", wrong))
    assert reader.read_next_batch().num_rows == 1
    with pytest.raises(ValueError, match=f"each: .*must be .*{wanted}"):
        reader.read_next_batch()


@twins
@pytest.mark.parametrize("quietly, error, words", [
    (False, ValueError, "offending value: 7000"), (True, OSError, "failed: worn out")])
def test_an_error_follows_the_rows_before_it(twin, quietly, error, words):
    rows = 0
    with pytest.raises(error, match=words):
        for batch in read(getattr(lib, "count" + twin)(10 ** 6, 7000, quietly)):
            rows += batch.num_rows
    assert rows == 7000
    with pytest.raises(duckdb.Error, match=words):
        query("select sum(value) from results",
              getattr(lib, "count" + twin)(10 ** 6, 7000, quietly))


@twins
def test_abandoning_runs_the_cleanup(twin):
    lib.take_cleanups()
    endless = getattr(lib, "count" + twin)(2 ** 62)
    reader = read(endless)
    reader.read_next_batch()
    with pytest.raises(ValueError, match="already"):
        next(endless)
    reader.close()
    assert lib.take_cleanups() == 1
    assert query("from results limit 2", getattr(lib, "count" + twin)(2 ** 62)) == [(0,), (1,)]
    # DuckDB lets go of a stream later, on one of its own threads.
    assert any(lib.take_cleanups() or time.sleep(0.01) for _ in range(6000))


def test_a_second_reading_is_an_error_and_not_empty():
    results = lib.count_parallel(5)
    assert query("select count(*) from results", results) == [(5,)]
    with pytest.raises(ValueError, match="already"):
        pyarrow.table(results)


def test_memory_stays_flat():
    before, n = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, 10 ** 8
    assert query("select max(value) from results", lib.count_parallel(n)) == [(n - 1,)]
    assert sum(map(len, read(lib.rows_parallel(1000, "x" * 10 ** 6)))) == 1000
    assert resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before < 200_000


def test_ctrl_c_stops_a_reader():
    threading.Timer(0.01, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        try:
            pyarrow.table(lib.flags(2 ** 31 - 1))
        except ValueError:
            for _ in range(6000):  # One long sleep would not notice a signal that is pending.
                time.sleep(0.01)


def test_pandas_does_not_take_a_function_for_an_operator():
    frame = pandas.DataFrame({"a": [1, 2], "b": [3, 4]})
    assert lib.add(frame.a, frame.b).tolist() == [7, 10]
    assert lib.add(frame, 1).to_dict("list") == {"a": [3, 4], "b": [5, 6]}
    assert lib.line(polars.Series([1, 2])).to_list() == [2, 4]
