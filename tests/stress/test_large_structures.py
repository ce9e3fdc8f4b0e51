"""A large structure takes little more memory than its contents, however it came by them."""
import resource
from pathlib import Path

import pytest

pytestmark = pytest.mark.unsanitized("freed memory is held back, to catch its use")

THINGS = 2_000_000

PROGRAM = """
import io, lang
procedure main()
   local n, x, i, kept, peak_kilobytes, before
   peak_kilobytes := Proc.load("./lib.so", "peak_kilobytes")
   before := peak_kilobytes()
   n := {n}
   x := []
   {work}
   write(peak_kilobytes() - before)
end
"""


@pytest.fixture(scope="module")
def bytes_for_each(module_work):
    module_work.plugin((Path(__file__).parent / "resources.r").read_text())

    def measure(work):
        module_work.write("prog.icn", PROGRAM.format(work=work, n=THINGS))
        return 1024 * int(module_work.output("tenon", "run", "prog.icn")) / THINGS

    return measure


@pytest.mark.parametrize("work", [
    "every push(x, 1 to n)",
    "every i := 1 to n / 2 do put(x, i) & push(x, i)",
    "x := list(n); every 1 to 3 * n do put(x, get(x))",
    "x := list(n); every 1 to 3 * n do push(x, pull(x))",
    "kept := []; every 1 to 4 do { put(kept, x := list(n)); every 2 to n do pull(x) }",
])
def test_a_list_never_holds_its_elements_twice(bytes_for_each, work):
    assert bytes_for_each(work) < 16 * 1.6


@pytest.mark.parametrize("work, needed", [
    ("x := set(); every insert(x, 1 to n)", 28),
    ("x := table(); every x[1 to n] := 0", 44),
])
def test_a_table_never_holds_its_entries_twice(bytes_for_each, work, needed):
    assert bytes_for_each(work) < needed * 1.25


@pytest.mark.parametrize("count, length, garbage", [
    (THINGS, 10, "right(i, 300)"),
    (THINGS // 4, 60, "right(i, 1000)"),
    (THINGS // 40, 600, "(1 to 9) & right(i, 600)"),
    (THINGS // 40, 600, "right(i, 600)"),
])
def test_strings_that_are_kept_fill_the_gaps_that_garbage_leaves(bytes_for_each, count, length,
                                                                 garbage):
    work = f"every i := 1 to {count} do {{ every {garbage}; put(x, right(i, {length})) }}"
    assert bytes_for_each(work) * THINGS / count < (16 + length) * 2.25


@pytest.mark.parametrize("work", [
    "every put(x, 1 to 100000); while pull(x); every 1 to 40000 do [0]",
    "if *x = 0 then x := list(70000); every 1 to 100000 do put(x, get(x))",
    "push(list(100000), 0)",
    "x := []; every push(x, 1 to 200000)",
])
def test_refilling_a_few_megabytes_does_not_keep_faulting_them_in(module_work, work):
    def faults(passes):
        module_work.write("refill.icn", f"""
procedure main()
   local x
   x := []
   every 1 to {passes} do {{ {work} }}
end
""")
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt
        module_work.output("tenon", "run", "refill.icn")
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt - before

    assert faults(300) < faults(150) * 1.2
