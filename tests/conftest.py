"""The fixtures that all end-to-end tests share."""
import inspect
import os
import sys
from pathlib import Path

import pytest

pytest.register_assert_rewrite("harness")

collect_ignore = ["releases"]  # They need what scripts/test --releases builds, which names them.

if "TENON_WINDOWS_BUILD" in os.environ:
    import harness
    from windows.wine import Workspace
    if sys.platform == "win32":
        harness.Workspace = Workspace  # For the fixtures that make their own.
else:
    from harness import Workspace
    collect_ignore.append("windows")

IS_NEWEST_SUITE = "TENON_NEWEST" in os.environ
IS_NODE_SUITE = "TENON_NODE_TOOLS" in os.environ
ALSO_IN_NEWEST_SUITE = [Path(__file__).parent / part for part in ("ffi", "hosts", "plugins")]

# Packages that the Python under Wine lacks, and that are not built for the next Python yet.
NOT_TO_BE_HAD = (["numpy"] if sys.platform == "win32" else
                 ["numpy", "greenlet"] if sys.version_info >= (3, 15) else [])


def pytest_collection_modifyitems(config, items):
    """Only scripts/test --newest runs the tests that are marked for it. Unless it is told which to
    run, it adds those that depend most on other people's libraries. Node's tests run in
    scripts/test --node, and no others do."""
    def is_wanted(item):
        if any(f"import {name}" in inspect.getsource(item.function) for name in NOT_TO_BE_HAD):
            return False
        if IS_NODE_SUITE or item.get_closest_marker("node"):
            return IS_NODE_SUITE and item.get_closest_marker("node")
        if item.get_closest_marker("newest"):
            return IS_NEWEST_SUITE
        return (not IS_NEWEST_SUITE or bool(config.option.file_or_dir) or
                any(map(item.path.is_relative_to, ALSO_IN_NEWEST_SUITE)))

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)


def pytest_sessionfinish(session):
    """That suite installs all that it needs, so a test that it skips is a fault."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if IS_NEWEST_SUITE and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture
def work(tmp_path):
    """A scratch folder for one test."""
    return Workspace(tmp_path)


@pytest.fixture(scope="module")
def module_work(tmp_path_factory):
    """A scratch folder for a whole file of tests, so that they can share what is built in it."""
    return Workspace(tmp_path_factory.mktemp("module"))
