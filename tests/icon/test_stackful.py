"""Stackful functions, as an Icon program sees them."""
from harness import SOURCE
from rtl.test_promises import BRIEF

PROGRAM = """
import io, lang
global lib

""" + BRIEF + """
procedure show(results)
   local x
   errorclear()
   while x := @results do writes(brief(x), " ")
   write(\\&errortext | "", "(", lib.running(), ")")
end

procedure pair(n)
   collect()
   return [n, repl("x", n)]
end

procedure inner(n)
   return lib.count(n) = n
end

procedure stray(n)
   return lib.astray()
end

procedure bottomless(n)
   return lib.mapped(sinking, 1)
end

procedure sinking(n)
   return lib.applied(sinking)
end

procedure main()
   local t, e, kept, i
   lib := Proc.load_all("./lib.so") | stop(&why)
   &handler := &current
{body}
   &handler := &null
   lib.cleanups()
   every write(lib.fatal())
end
"""

PROMISES = {
    "lib.count(3)": "1 2 3 (0)",
    "lib.count(0)": "(0)",
    "[lib.count(2), lib.locked_count(2)]": "[1,1] [1,2] [2,1] [2,2] (0)",
    "{lib.cleanups(); lib.count(9) = 3; lib.locked_count(9) = 3; lib.cleanups()}": "2 (0)",
    "lib.mixed(3)": '"first" 0 1 4 0.5 (0)',
    "lib.table(2)": '[1,"n1",&null,0.1000000015,[0.5,-0.5]] [2,&null,&yes,2.0,[]] (0)',
    '{kept := []; every put(kept, lib.rewritten("?!")); kept}': '["1!","2!","3!"] (0)',
    "lib.mapped(pair, 2)": '[1,"x"] 1 [2,"xx"] 2 (0)',
    "lib.mapped(inner, 2)": "1 1 2 2 (0)",
    "lib.nested(40) = 40": "40 (0)",
    "lib.keeping(3)": "1 2 3 (0)",
    "{t := lib.token(2); t.count() | t.count()}": "1 2 (0)",
    "{t := lib.token(5); t.locked_count() & t.close() & 1}": "1 Already closed(0)",
    "lib.deep(400)": "0 401 (0)",
    "lib.narrow()": "1 2 Invalid value(0)",
    "lib.wrong_number() > 999": "Invalid value(0)",
    "lib.complaining()": "1 2 1 2 item 3 is bad(0)",
    "lib.locked_complaining()": "1 2 1 2 item 3 is bad(0)",
    "lib.mapped(bottomless, 1)": "Invocation level too deep(0)",
    "lib.unlocking()": "0 yield was used in 'unlocked': leave that out, or say 'parallel'(0)",
}
ASTRAY = "lib.astray()", "lib.parallel_astray()", "lib.mapped(stray, 1)"


def test_a_library_that_pushes_becomes_a_generator(work):
    work.plugin((SOURCE / "tests/hosts/pushing.r").read_text(), "-Wall", "-Wextra", "-Werror")
    body = "\n".join(f"   show(create {{{each}}})" for each in (*PROMISES, *ASTRAY))
    for stress in ("0", "1"):
        done = work.icon(PROGRAM.replace("{body}", body), env={"TENON_GC_STRESS": stress})
        lines = done.stdout.splitlines()
        assert dict(zip(PROMISES, lines)) == PROMISES, done.stderr
        assert [line[:53] for line in lines[len(PROMISES):]] == [
            *["yield was used while no stackful function was running"] * len(ASTRAY), "1"]
        assert "it is all over" in done.stderr
