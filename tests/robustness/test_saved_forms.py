"""However a file was saved and whatever it is called, it gives the same result as a clean one."""
import json

import pytest

FILES = {
    "main.r": """// Café.
#use "helpers.lib"
#include "shared.ri"
#include "plain.h"
function sum()
    body { return C_integer twice(SHARED + PLAIN) + \\
        __LINE__; }
end
function place() body { return C_string __FILE__; } end
""",
    "shared.ri": "#define SHARED \\\n 100\n",
    "plain.h": "#include <stdio.h>\n#define PLAIN 20\n",
    "helpers.lib": """// Naïve.
#include "plain.h"
int twice(int n) { return 2 * \\
    n + PLAIN - 20; }
""",
    "alone.c": '#use "helpers.lib"\nint main(void) { return twice(1) != 2; }\n',
    "main.icn": """# Café.
import io, lang, helper
$include "shared.inc"
procedure main(args)
   write(Proc.load(args[1], "sum")(), SHARED, help(), "é_
      ", &line)
end
""",
    "shared.inc": '$define SHARED " and "\n',
    "helper.icn": '# Naïve.\npackage helper\nprocedure help() return *u"é" end\n',
}
FORMS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom and no last newline": lambda text: "\ufeff" + text.rstrip("\n"),
}
FOLDERS = ["two words", "é 漢", "it's \"so\"", "a\\b*", "what?? ", "tab\t",
           "$x `y` %s #;&", "-o", "@at", "a=b,c:d"]


def check(work, folder, form=str, rename=str):
    """Builds from outside the folder, so that its name is in every path."""
    path = {name: f"./{folder}/{rename(name)}" for name in FILES}
    for name, text in FILES.items():
        work.write(path[name], form(text))
    plugin, program = f"./{folder}/built.so", f"./{folder}/program"

    work.output("tenon", "build", "-std=c11", path["main.r"], "-o", plugin)
    assert work.output("tenon", "call", plugin, "place") == path["main.r"] + "\n"
    work.output("oit", "-s", path["main.icn"], "-o", program)
    assert work.output(program, plugin) == "247 and 1é6\n"
    work.output("tenon", "link", path["alone.c"], "-o", "linked.c")
    work.output("cc", "-std=c11", "-Wall", "-Werror", "linked.c", "-o", "linked")
    work.output("./linked")


@pytest.mark.parametrize("form", FORMS)
def test_the_way_a_file_was_saved_makes_no_difference(work, form):
    check(work, "plain", FORMS[form])


@pytest.mark.parametrize("folder", FOLDERS)
def test_the_name_of_its_folder_makes_no_difference(work, folder):
    check(work, folder)


@pytest.mark.parametrize("stem", ["it's \"é\" ??) a\\b", "MAIN"])
def test_its_own_name_makes_no_difference_even_in_capitals(work, stem):
    def rename(name):
        return stem + name.upper() if name.startswith(("main", "alone")) else name

    check(work, "plain", rename=rename)


def test_a_doc_string_stays_text(work):
    doc = 'Ends */ a comment, /* opens one, says "so", %s, C:\\new, é, what??/ and what??!'
    literal = doc.replace("\\", "\\\\").replace('"', '\\"')
    plugin = work.plugin(f'"{literal}" function f() body {{ fail; }} end\n'
                         f'"{literal}" handle H {{ int n; }} end\n',
                         "-std=c11", "-Wall", "-Werror")
    described = json.loads(work.output("tenon", "inspect", "--json", plugin))
    assert described["functions"][0]["doc"] == described["handles"][0]["doc"] == doc


def test_a_header_whose_path_c_cannot_spell_is_refused(work):
    work.write('a"b>c/plain.h', FILES["plain.h"])
    source = work.write('a"b>c/main.r', '#include "plain.h"\n')
    assert "name its folder with -I" in work.complaint("rtt", source, "-o", "main.c")
    work.output("rtt", source, "-o", "main.c", "-I", source.parent)
