"""The compiled plugins that every host loads."""
import pytest
from harness import SOURCE, Workspace


def build(name, tmp_path_factory):
    source = (SOURCE / f"tests/hosts/{name}.r").read_text()
    return Workspace(tmp_path_factory.mktemp(name)).plugin(source, name=name)


@pytest.fixture(scope="session")
def specimen(tmp_path_factory):
    return build("specimen", tmp_path_factory)


@pytest.fixture(scope="session")
def edges(tmp_path_factory):
    return build("edges", tmp_path_factory)


@pytest.fixture(scope="session")
def columns(tmp_path_factory):
    return build("columns", tmp_path_factory)


@pytest.fixture(scope="session")
def borrowing(tmp_path_factory):
    return build("borrowing", tmp_path_factory)
