"""What a plugin pays for its arguments, its results and its calls of the API.

Each row of calls.txt becomes a function of one plugin, which is timed as a built-in is.
"""
import re
from collections.abc import Iterator

from bench import functions
from bench.setup import SOURCES, Setup
from bench.table import Table

FUNCTION = """
function row{number}({parameters})
{conversions}   body {{
      {locals} {body}
   }}
end
"""
LOCALS = {"x": "tended struct descrip x;", "y": "tended struct descrip y;", "p": "char *p;",
          "k|EACH": "word k;", "sum": "word sum = 0;"}
WORKLOAD = """   local f, x
   f := Proc.load("./lib.so", "row{number}") | stop(&why)
   every 1 to rounds do every x := f{arguments}
   return \\x | &why
"""


def row(number: int, declarations: str, body: str) -> tuple[str, str]:
    """The function, and the body of the Icon procedure that calls it."""
    parameters = [declaration.split() for declaration in declarations.split(",") if declaration]
    names = ", ".join(words[-1] for words in parameters)
    conversions = "".join(f"   if !cnv:{words[0]}({words[1]}) then runerr(123, {words[1]})\n"
                          for words in parameters if len(words) == 2)
    used = " ".join(text for name, text in LOCALS.items() if re.search(rf"\b({name})\b", body))
    arguments = f" ! {names.partition('[')[0]}" if "[" in names else f"({names})"
    return (FUNCTION.format(number=number, parameters=names, conversions=conversions,
                            locals=used, body=body),
            WORKLOAD.format(number=number, arguments=arguments))


def run(setup: Setup) -> Iterator[Table]:
    plugin = (SOURCES / "api/prelude.r").read_text()
    workloads = {}
    for number, line in enumerate(functions.rows("api/calls.txt")):
        label, declarations, body = re.split(r" ?\| ?", line, maxsplit=2)
        function, workloads[label] = row(number, declarations, body)
        plugin += function
    yield from functions.time_workloads(setup, "Plugin API calls", workloads, {"lib": plugin})
