"""Runs dataframes.py in the Python that has its libraries."""
import pytest
from harness import SOURCE, conda


@pytest.mark.newest
def test_pyarrow_polars_pandas_and_duckdb_read_generators(columns, work):
    home = conda("dataframes")
    work.output(home / "bin/python", "-m", "pytest", "--noconftest", "-c", "/dev/null", "-q",
                "-p", "no:cacheprovider", SOURCE / "tests/hosts/dataframes.py", timeout=600,
                env={"COLUMNS_PLUGIN": str(columns), "PYTHONPATH": str(SOURCE / "tests"),
                     "LD_LIBRARY_PATH": str(home / "lib")})
