"""Makes each allocation of an Icon program fail in turn. The program ends with error 309, having
written a part of its right output and run every cleanup."""
import itertools

from harness import BUILD, SOURCE

# The runtime does not export this function, so the plugin finds it from one that it does.
SABOTEUR = """
function fail_allocation(C_integer n)
    body { return C_integer ((size_t (*)(size_t))((uintptr_t)collect + DISTANCE))(n); }
end
"""

PROGRAM = r"""
import io, lang
record pair(left, right)

class Label()
   public text
   public prefixed(s) suspend text || s | s || text end
   public new(s) return text := s end
end

procedure owner(name) return Proc.load("./owner.so", name) | stop(&why) end

procedure main(args)
   local fail_allocation, results, tally
   fail_allocation := Proc.load("./saboteur.so", "fail_allocation")
   fail_allocation(args[1])
   write(*owner("assorted")(u"key", 7)[u"key"])
   tally := owner("tally")(pair(1, 2))
   write(tally.add(5))
   results := create owner("mapped")(Label("-").prefixed, owner("numerals"), 3)
   every 1 to 3 do write(@results)
   every write(owner("mapped")(reverse, owner("numerals"), 20)) \ 1
   exit(if fail_allocation(0) > 0 then 3 else 0)
end
"""

OUTPUT = "43\n5\n-1\n1-\n-2\n1\n"
NEVER_FAILED = 3


def test_any_allocation_of_a_program_may_fail(work):
    owner = (SOURCE / "tests/unit/stress/owner.r").read_text()
    work.plugin(owner + '__attribute__((destructor)) static void report(void)\n'
                '{ printf("owed %d", (int)owned); }\n', name="owner")
    symbols = [line.split() for line in work.output("nm", BUILD / "bin/oix").splitlines()]
    address = {words[2]: int(words[0], 16) for words in symbols if len(words) == 3}
    distance = address["tenon_fail_allocation"] - address["tenon_collect"]
    work.plugin(SABOTEUR, f"-DDISTANCE={distance}", name="saboteur")
    work.write("prog.icn", PROGRAM)
    work.output("oit", "-s", "prog.icn")

    for n in itertools.count(1):
        done = work.run("./prog", n)
        written, _, owed = done.stdout.partition("owed ")
        assert owed in ("", "0"), n
        if done.returncode == NEVER_FAILED:
            break
        assert done.returncode == 1 and "error 309" in done.stderr, (n, done.stderr)
        assert OUTPUT.startswith(written), n
    assert n > 20 and done.stdout == OUTPUT + "owed 0"
