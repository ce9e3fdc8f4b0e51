"""Checks a table of Icon expressions in one run of one program.

Each row of a table is `expression ==> results`, and a line may break before the arrow. The results
are as to_string() shows them, without serial numbers, followed by `error N` or `error "text"` if
one is raised. An expression may use the variables f, g, s and L.
"""
import re

PROGRAM = """
import io, lang, util, posix, exception, ipl.pdco
{declarations}
procedure show_results(results)
   local line
   errorclear()
   &why := line := ""
   &handler := &current
   while line ||:= " " || to_string(@results)
   &handler := &null
   write(line, " error " || (&errornumber | image(&errortext)) | "")
end
procedure main()
   local f, g, s, L
   {calls}
end
"""


def check(work, table, declarations="", **options):
    lines = re.sub(r"\n *==>", " ==>", table).strip().splitlines()
    rows = [[side.strip() for side in line.split("==>")] for line in lines]
    calls = "\n".join(f"show_results{{{expression}}}" for expression, _ in rows)
    done = work.icon(PROGRAM.format(declarations=declarations, calls=calls), **options)
    assert done.returncode == 0, done.stdout + done.stderr
    results = [re.sub(r"#\d+", "", line).strip() for line in done.stdout.splitlines()]
    assert len(results) == len(rows), done.stdout
    wrong = [f"{row[0]} ==> {got}" for row, got in zip(rows, results) if got != row[1]]
    assert not wrong, "\n".join(wrong)
