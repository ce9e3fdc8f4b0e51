"""The handles of parallel functions, which lie outside the heap, as the collector sees them."""
import pytest

PLUGIN = """
static int live;

handle Cell { int64_t n; char bytes[SIZE]; }
    cleanup { self->n = -1; __atomic_sub_fetch(&live, 1, __ATOMIC_RELAXED); }
end

function cell(int64_t n) returns Cell parallel
    body {
        Cell made = new Cell;

        made->n = n;
        __atomic_add_fetch(&live, 1, __ATOMIC_RELAXED);
        return made;
    }
end

"It has only the address of the cell's last byte."
handle Finger { const char *last; } end

function finger(const Cell c) returns Finger
    body { Finger made = new Finger; made->last = &c->bytes[SIZE - 1]; return made; }
end

function Cell_number(const Cell self) returns int64_t parallel
    body { return self->n; }
end

function Finger_number(Finger self) returns int64_t
    body { return *(const int64_t *)(self->last + 1 - SIZE - sizeof(int64_t)); }
end

function alive() returns int
    body { return live; }
end
"""

PROGRAM = """
import io, lang

procedure main()
   local lib, kept, numbers, i, n
   lib := Proc.load_all("./lib.so") | stop(&why)
   kept := list(1000)
   numbers := list(1000)
   every n := 1 to 30000 do {
      i := if n <= 1000 then n else ?1000
      kept[i] := if i % 2 = 0 then lib.cell(n) else lib.finger(lib.cell(n))
      numbers[i] := n
      if n % 3000 = 0 then collect()
   }
   every i := 1 to 1000 do kept[i].number() = numbers[i] | stop("lost ", numbers[i])
   write(lib.alive())
end
"""


@pytest.mark.parametrize("size", [8, 200, 5000])
def test_a_value_or_a_pointer_into_one_keeps_just_that_handle(work, size):
    work.plugin(PLUGIN, f"-DSIZE={size}")
    work.write("main.icn", PROGRAM)
    alive = int(work.output("tenon", "run", "main.icn"))
    assert 1000 <= alive < 1050  # The C stack may have stale pointers.
