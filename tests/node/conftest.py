"""What Node's tests share."""
import os

import pytest
from harness import SOURCE, Workspace


@pytest.fixture(scope="session")
def plugins(tmp_path_factory):
    """A folder with specimen.so, vectors.so and typed.so."""
    work = Workspace(tmp_path_factory.mktemp("plugins"))
    work.plugin((SOURCE / "tests/hosts/specimen.r").read_text(), name="specimen")
    work.plugin((SOURCE / "examples/vectors/vectors.r").read_text(), "-lm", name="vectors")
    return work.plugin((SOURCE / "tests/node/typed.r").read_text(), name="typed").parent


@pytest.fixture
def tsc(work):
    """Checks files strictly, with no types but those that `types` names."""
    tools = os.environ["TENON_NODE_TOOLS"]
    return lambda *files, types="": work.output(
        "node", f"{tools}/typescript/bin/tsc", "--strict", "--noEmit", "--skipDefaultLibCheck",
        "--module", "nodenext", "--lib", "es2022", *files,
        "--typeRoots", *([f"{tools}/@types", "--types", types] if types else ["none"]))
