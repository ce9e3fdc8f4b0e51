"""Constants and handles' roles, as an Icon program sees them."""
from harness import SOURCE


def test_constants_are_values_and_handles_feel_native(work):
    plugin = work.plugin((SOURCE / "tests/hosts/typed_specimen.r").read_text(), name="typed")
    work.write("main.icn", f"""
        import io, lang
        procedure main()
           local lib, h, letters
           lib := Proc.load_all("{plugin}") | stop(&why)
           write(lib.DIMENSIONS, lib.GREETING, Proc.load("{plugin}", "DIMENSIONS")())
           h := lib.Squares(3)
           every 1 to 2 do write(h.last, " ", *h, " ", h.grow().last)
           every writes(h[-6 to 6], " ")
           write()
           every writes(!h \\ 4, " ")
           letters := Proc.load("{plugin}", "Letters")()
           write(letters["a"], letters["ab"] | "-", (!letters)[1])
           h.close()
           write(*h)
        end""")
    done = work.run("tenon", "run", "main.icn")
    assert done.stdout.splitlines() == [
        "3hello3", "9 3 16", "16 4 25", "1 4 9 16 25 1 4 9 16 25 ", "1 4 9 16 97-a"], done.stderr
    assert "Already closed" in done.stderr and "line 1" in done.stderr
