"""Strings that a plugin writes into a structure through a pointer, and the text of its errors."""
import pytest
from harness import BUILD

SOURCE = """\
static void nulls(dptr l, word n) { create_list(n, l); while (n--) list_put(l, &nulldesc); }
function made_in_place() body { struct descrip l; char text[8]; nulls(&l, 3);
    for (int i = 1; i <= 3; i++) { sprintf(text, "n%d", i); CMakeStr(text, get_element(&l, i)); }
    MakeStr(text, 1, get_element(&l, 3)); strcpy(text, "gone"); return l; } end
function assigned(C_integer n) body { struct descrip l, s; char text[] = "local"; nulls(&l, n);
    CMakeStr(text, &s);
    *get_element(&l, 1) = s;
    for (word i = 2; i <= n; i++) *get_element(&l, i) = onedesc;
    return l; } end
function walked() body { struct descrip l, s; struct lgstate at; static char text[] = "static";
    nulls(&l, 1); CMakeStr(text, &s);
    lgfirst(&ListBlk(l), &at)->lslots[at.result] = s; suspend l; fail; } end
function lasting() body { struct descrip l, s; nulls(&l, 2);
    CMakeStr("constant", &s); *get_element(&l, 1) = s;
    cstr2string("heap", get_element(&l, 2)); return l; } end
function numbered() body { errorf("corrupt frame at byte %d", 7); runerr(205, onedesc); } end
function unraised() body { errorf("never raised"); return C_integer 1; } end
function unraised_twice() body { suspend nulldesc; errorf("never raised"); fail; } end
function plain(x) body { runerr(205); } end
"""


@pytest.mark.parametrize("options", [[], ["--checked"]])
def test_makestr_copies_into_an_element_and_lasting_strings_pass(work, options):
    plugin = work.plugin(SOURCE, *options)
    assert work.output("tenon", "call", plugin, "made_in_place") == "n1\tn2\tn\n"
    assert work.output("tenon", "call", plugin, "lasting") == "constant\theap\n"


def test_a_checked_build_names_the_line_that_assigned_its_own_memory(work):
    plugin = work.plugin(SOURCE, "--checked")
    for call, line in (["assigned", "2"], 7), (["assigned", "5000"], 7), (["walked"], 12):
        assert f"lib.r:{line}: this element" in work.complaint("tenon", "call", plugin, *call)


def test_the_text_of_errorf_goes_with_the_number_of_its_own_error_only(work):
    plugin = work.plugin(SOURCE)
    work.write("main.icn", f"""import lang
        procedure main()
            Proc.load("{plugin}", "numbered")()
        end""")
    for command in ["call", plugin, "numbered"], ["run", "main.icn"]:
        message = work.complaint("tenon", *command)
        assert "Invalid value" in message and "corrupt frame at byte 7" in message
    assert "never" not in work.complaint(BUILD / "tests/example_embed", plugin, "unraised/0",
                                         "plain/1")
    for calls in "unraised() & plain()", "every unraised_twice()", "every 1 to 9 do unraised()":
        work.write("main.icn", f"""import lang
            procedure main()
                local unraised, unraised_twice, plain
                unraised := Proc.load("{plugin}", "unraised")
                unraised_twice := Proc.load("{plugin}", "unraised_twice")
                plain := Proc.load("{plugin}", "plain")
                {calls}
                return 1 + []
            end""")
        message = work.complaint("tenon", "run", "main.icn")
        assert "Run-time error" in message and "never" not in message
