"""A generator yields what the same body prints as plain C."""
import os
from pathlib import Path

from rtl.random_bodies import random_body

FIRST_SEED = int(os.environ.get("TENON_SEED", 0))
SEEDS = range(FIRST_SEED, FIRST_SEED + 100)

HELPER = """
#include "constructs.h"
static void increase(uword *p) { *p += 7; }
static uword misalignment(void *volatile address, uword n) { return (uword)address % n; }
"""

PLAIN_C = """
#include <inttypes.h>
#include <stdio.h>
typedef uintptr_t uword;
#define YIELD(value) printf(" %" PRIuPTR, (uword)(value))
"""

# Two calls take turns, so that neither can rely on what the C stack or a register still holds.
DRIVER = """
import io, lang
procedure main(seeds)
   local f, one, other, value
   every f := Proc.load("./lib.so", "f" || !seeds) do {
      one := create f()
      other := create f()
      while value := @one do
         writes(" ", (value = @other) | "differs")
      write()
   }
end
"""


def test_generators_yield_what_plain_c_prints(work):
    bodies = {seed: f"uword a = 1, b = 2;\n{random_body(seed)}\n" for seed in SEEDS}
    calls = "".join(f'f{seed}(); puts("");' for seed in SEEDS)
    work.write("constructs.h", (Path(__file__).parent / "constructs.h").read_text())
    work.write("plain.c", PLAIN_C + HELPER + "".join(
        f"static void f{seed}(void) {{\n{body}}}\n" for seed, body in bodies.items()
    ) + f"int main(void) {{ {calls} }}")
    work.output("cc", "-std=gnu11", "-w", "-o", "plain", "plain.c")
    work.plugin("#define YIELD(value) suspend C_integer (uword)(value)\n" + HELPER + "".join(
        f"function f{seed}() body {{\n{body} fail; }} end\n" for seed, body in bodies.items()
    ), "-std=gnu11", "-O1", "-g0", "-w")

    expected = work.output("./plain").splitlines()
    yielded = work.icon(DRIVER, *SEEDS).stdout.splitlines()
    assert sum(len(line.split()) for line in expected) > 500
    assert dict(zip(SEEDS, yielded)) == dict(zip(SEEDS, expected, strict=True))
