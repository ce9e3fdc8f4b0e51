"""Runs each program in the folders here. Its `#>` comments, in order, are the lines that it writes
to standard output and standard error. A `#status N` comment gives a status other than 0."""
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
PROGRAMS = sorted(HERE.glob("*/*.icn"))


def cases():
    """A program that says `#big` would take too long with a collection at every allocation. For
    `#exact`, see pytest.ini."""
    for program in PROGRAMS:
        name = f"{program.parent.name}/{program.stem}"
        marks = [pytest.mark.exact] if "#exact" in program.read_text() else []
        yield pytest.param(program, {}, id=name, marks=marks)
        if "#big" not in program.read_text():
            yield pytest.param(program, {"TENON_GC_STRESS": "1"}, id=f"{name}-stressed",
                               marks=marks)


@pytest.mark.parametrize("program, env", list(cases()))
def test_program_writes_what_its_comments_say(work, program, env):
    text = program.read_text()
    status = re.search(r"#status (\d+)", text)
    expected = re.findall(r"#> ?(.*)", text)
    assert expected

    work.write(program.name, text)
    env = env | {"OI_INCL": str(program.parent)}
    done = work.run("tenon", "run", program.name, env=env, stderr=subprocess.STDOUT)
    assert done.stdout.splitlines() == expected
    assert done.returncode == (int(status[1]) if status else 0)
