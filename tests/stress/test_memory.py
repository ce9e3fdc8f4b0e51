"""Long runs take no more memory, and no more descriptors, than short ones.

Each program does a tenth of its work, prints its peak memory, does all of it, and prints it again.
"""
import sys
from pathlib import Path

import caps
import pytest
from harness import BUILD

pytestmark = pytest.mark.unsanitized("freed memory is held back, to catch its use")

MILLION = 10 ** 6

ICON = """
import io, lang
global forever, file, strings, lists, peak_kilobytes
procedure work(n) {work} end
procedure main()
   local n
   forever := Proc.load("./lib.so", "forever"); file := Proc.load("./lib.so", "file")
   strings := Proc.load("./lib.so", "strings"); lists := Proc.load("./lib.so", "lists")
   peak_kilobytes := Proc.load("./lib.so", "peak_kilobytes")
   every n := {n} / 10 | {n} do {{ work(n); write(peak_kilobytes()) }}
end
"""

PYTHON = """
import tenon
lib = tenon.load("./lib.so")
for n in {n} // 10, {n}:
    for _ in range(n):
        {work}
    print(lib.peak_kilobytes())
"""

LUA = """
local lib = require("tenon").load("./lib.so")
for _, n in ipairs{{{n} // 10, {n}}} do
    for _ = 1, n do {work} end
    print(lib.peak_kilobytes())
end
"""

HOSTS = {
    "icon": (["tenon", "run"], "prog.icn", ICON),
    "python": ([sys.executable], "prog.py", PYTHON),
    "lua": (["lua5.4"], "prog.lua", LUA),
}


@pytest.fixture(scope="module")
def assert_flat(module_work):
    module_work.plugin((Path(__file__).parent / "resources.r").read_text())
    env = {"PYTHONPATH": f"{BUILD}/lib/python", "LUA_CPATH": f"{BUILD}/lib/lua/?.so"}

    def check(host, work, n, **more_env):
        command, name, template = HOSTS[host]
        module_work.write(name, template.format(work=work, n=n))
        early, late = map(int, module_work.output(
            *command, name, env=env | more_env, preexec_fn=caps.descriptors(256)).split())
        assert 0 < late <= early + 1024

    return check


@pytest.mark.parametrize("host, work", [
    ("icon", "every 1 to n do forever()"),
    ("icon", "every 1 to n do @create forever()"),
    ("python", "next(lib.forever())"),
    ("lua", "for _ in lib.forever() do break end"),
    ("lua", "coroutine.wrap(function() for _ in lib.forever() do coroutine.yield() end end)()"),
])
def test_a_million_abandoned_generators_need_few_descriptors(assert_flat, host, work):
    assert_flat(host, work, MILLION)


@pytest.mark.parametrize("host, work", [
    ("icon", "every 1 to n do file()"),
    ("python", "lib.file()"),
    ("lua", "lib.file()"),
])
def test_a_million_dropped_handles_need_few_descriptors(assert_flat, host, work):
    assert_flat(host, work, MILLION)


def test_a_million_counted_handles_of_a_megabyte_that_lua_drops(assert_flat):
    """With these settings glibc asks the system for memory only once, which is far quicker."""
    assert_flat("lua", "lib.megabyte()", MILLION,
                MALLOC_TOP_PAD_=str(100 << 20), MALLOC_MMAP_THRESHOLD_=str(4 << 20))


@pytest.mark.parametrize("generator", ["strings", "lists"])
def test_memory_is_flat_over_a_hundred_million_results(assert_flat, generator):
    assert_flat("icon", f"every {generator}(n)", 100 * MILLION)
