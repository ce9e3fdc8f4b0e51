"""One table of cases, run against every host with the same plugin files.

A case is a call, whose arguments are Python's values or other calls. A host's driver spells the
calls in its own language, and prints a line for each: the results with spaces between them, or `!`
and the error. It prints text bare, and anything else as JSON.

To add a host, write its driver and put it in HOSTS.
"""
import gzip
import json
import re
import sys
import zlib
from collections import namedtuple

import pytest
from harness import BUILD

Call = namedtuple("Call", "plugin function arguments generates")


def call(name, *arguments):
    """`name` is PLUGIN.FUNCTION, with a `*` after it for a generator."""
    return Call(*name.rstrip("*").split("."), arguments, name.endswith("*"))


def case(name, *arguments, gives, **others):
    """`gives` is the line, or `!` and a pattern for it. `others` has the hosts that differ, with
    None for one that has no way to write the call."""
    return call(name if "." in name else f"specimen.{name}", *arguments), gives, others


def wrong(name, *arguments, icon, says, **others):
    """A wrong argument. Icon and C keep Icon's words, and `says` is in those of most hosts."""
    return case(name, *arguments, gives=f"!{name.rstrip('*')}: argument {says}",
                **{"icon": f"!{icon}", "c": f"!{icon}"} | others)


WORD = call("regex.compile", "[^ ]+")
NESTED = [1, [2.5, "\u00e9\"", []], {"k": [True, {"deep": -7}]}]
NESTED_JSON = json.dumps(NESTED, ensure_ascii=False, separators=(",", ":"))
CASES = [
    # Numbers.
    case("plus", 2, gives="3"),
    case("plus", "40", 2, gives="42"),
    case("same", 0.25, gives="0.25"),
    case("power", 3, 50, gives=str(3 ** 50)),
    case("spelt", 1700000000.123456, gives="1700000000.123456", icon="1700000000.0"),

    # Booleans and null. Icon's false is its null, and SQL's booleans are numbers.
    case("toggle", gives="on"),
    case("toggle", True, gives="on"),
    case("toggle", False, gives="off", icon="on"),
    case("toggle", None, gives="on", sqlite=""),
    case("plus", True, False, gives="1", icon=None),
    case("plus", 5, None, gives="6", sqlite=""),
    case("span*", 2, None, gives="2 3", sqlite=""),
    case("pair", True, gives="[true,true]", sqlite="[1,1]"),
    case("pair", None, gives="[null,null]"),
    case("listed", [False], gives="[false]", icon="[null]"),
    case("spelt", False, gives="!argument 's' must be a str(ing)?, not [Ff]alse", icon="unsaid",
         c="!String expected", sqlite="0"),

    # Text and bytes.
    case("same", "caf\u00e9", gives="caf\u00e9"),
    case("same", "", gives=""),
    case("width", "caf\u00e9", gives="4"),
    case("width", b"\xff\0\xfe", gives="3"),
    case("width", "caf\u00e9".encode(), gives="5", lua="4"),
    case("zlib.crc32", call("specimen.raw", b"\0\xff"), gives=str(zlib.crc32(b"\0\xff"))),

    # Containers.
    case("listed", [], gives="[]"),
    case("listed", NESTED, gives=NESTED_JSON),
    case("pair", call("specimen.pair", 0.5), gives="[[0.5,0.5],[0.5,0.5]]"),
    case("nest", 1001, gives="!nests? more than 1000", icon=None),
    case("misshapen", gives="!2 columns", icon="1"),
    case("misshapen_rows*", gives="!2 columns", icon="1", sqlite=None),

    # Generators and failure.
    case("span*", 1, 4, gives="1 2 3 4"),
    case("span*", 4, gives=""),
    case("refuse", "plain", gives=""),
    case("refuse", "reason", gives="!out of luck"),
    case("one_then*", "error", gives="!Invalid value"),
    case("unfinished", gives="0"),
    case("Tally_upto*", call("specimen.tally", 3), gives="1 2 3"),

    # Wrong arguments.
    case("plus", 1, 2, 3, gives="!Incorrect number of arguments"),
    wrong("plus", 1, "x", icon="Integer expected", says="'b' must be an int(eger)?, not \"x\""),
    wrong("plus", icon="Integer expected", says="'a' must be an int(eger)?, not left out"),
    wrong("plus", None, icon="Integer expected", says="'a' must be .*, not (None|nil|null)",
          sqlite=""),
    wrong("plus", 1e30, icon="Integer expected", says="'a' must be .* 64 bits, not 1e\\+30"),
    wrong("span*", 1, "x", icon="Integer expected", says="'to' must be an int"),
    wrong("toggle", 2, icon="Flag value expected", says="'on' must be (a bool|0 or 1).*, not 2"),
    wrong("listed", "x", icon="List expected", says="'items' must be a (list|sequence|JSON array)",
          node="!'items' must be an array"),
    wrong("Tally_add", WORD, 1, icon="Tally expected", says="'self' must be a Tally .*Regex"),

    # The bundled plugins.
    case("zlib.crc32", "123456789", gives="3421780262"),
    case("zlib.crc32", call("zlib.uncompress", call("zlib.compress", "123456789")),
         gives="3421780262"),
    case("zlib.lines*", "two.gz", gives="one two"),
    case("zlib.lines*", "absent.gz", gives="!No such file"),
    case("regex.Regex_find*", WORD, " \u00e0  b", gives="\u00e0 b"),
    case("regex.Regex_replace", WORD, "a b", "<$0>", gives="<a> <b>"),
    case("regex.compile", "(", gives="!missing closing parenthesis"),
]


def quoted(text):
    return json.dumps(text, ensure_ascii=False)


def escaped(data):
    return '"' + "".join(f"\\x{byte:02x}" for byte in data) + '"'


def speller(invocation, constants, sequence, mapping, entry, text=quoted, data=escaped,
            integer=repr):
    """Makes a function that writes a value in some language, from the formats of its parts."""
    def spell(value):
        match value:
            case Call(plugin, function, arguments):
                return invocation.format(plugin, function, ", ".join(map(spell, arguments)))
            case None | bool():
                return constants.split()[(None, False, True).index(value)]
            case list():
                return sequence.format(", ".join(map(spell, value)))
            case dict():
                return mapping.format(", ".join(entry.format(spell(key), spell(member))
                                                for key, member in value.items()))
        return {str: text, bytes: data, int: integer}.get(type(value), repr)(value)
    return spell


def from_icon(work, calls):
    spell = speller('lib("{}").{}({})', "&null &null &yes", "[{}]", "table(, {})", "{}, {}",
                    text=lambda text: "u" * (not text.isascii()) + quoted(text))
    shown = "\n".join(f"show(create {spell(each)})" for each in calls)
    return work.icon(f"""
        import io, lang
        procedure lib(name)
           return Proc.load_all(Files.find_native_lib(name))
        end
        procedure json(x)
           local parts, k
           parts := ""
           case type(x) of {{
              "null": return "null"
              "yes": return "true"
              "list": every parts ||:= "," || json(!x)
              "table": every k := key(x) do parts ||:= "," || json(k) || ":" || json(x[k])
              "string" | "ucs": {{
                 every k := !string(x) do parts ||:= ((k == "\\"" & "\\\\") | "") || k
                 return "\\"" || parts || "\\""
              }}
              default: return x
           }}
           parts := parts[2:0] | ""
           return if type(x) == "list" then "[" || parts || "]" else "{{" || parts || "}}"
        end
        procedure show(results)
           local line, x
           errorclear()
           &why := line := ""
           &handler := &current
           while x := @results do line ||:= " " || (string(x) | json(x))
           write("!" || (&errortext | ("" ~== &why)) | trim(line))
        end
        procedure main()
           {shown}
        end""").stdout


def from_python(work, calls):
    spell = speller("tenon.load({!r}).{}({})", "None False True", "[{}]", "{{{}}}", "{}: {}",
                    data=repr)
    work.write("driver.py", f"""
import json, tenon
def shown(value):
    as_json = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return value if isinstance(value, str) else as_json
for case in {list(map(spell, calls))}:
    try:
        result = eval(case)
        results = result if isinstance(result, tenon.Generator) else [result] * (result is not None)
        print(*map(shown, results))
    except (tenon.Error, tenon.Failure) as error:
        print(f"!{{error}}")
""")
    return work.output(sys.executable, "driver.py", env={"PYTHONPATH": f"{BUILD}/lib/python"})


def from_lua(work, calls):
    spell = speller("tenon.load({!r}).{}({})", "nil false true", "{{{}}}", "{{{}}}", "[{}] = {}")
    work.write("driver.lua", """
        local tenon = require("tenon")
        local function json(x)
          if x == nil or x == tenon.null then return "null" end
          if type(x) ~= "table" then return (type(x) == "string" and "%q" or "%s"):format(x) end
          local parts, is_object = {}, #x == 0 and next(x)
          for key, value in pairs(x) do
            parts[#parts + 1] = (is_object and json(key) .. ":" or "") .. json(value)
          end
          return (is_object and "{%s}" or "[%s]"):format(table.concat(parts, ","))
        end
        local function shown(x) return type(x) == "string" and x or json(x) end
        local function joined(first, second, ...)
          if first == nil then return second and error(second) or "" end
          if type(first) ~= "function" then return shown(first) end
          local results = {}
          for value in first, second, ... do results[#results + 1] = shown(value) end
          return table.concat(results, " ")
        end
        local function show(case)
          local ok, line = pcall(function() return joined(case()) end)
          print(ok and line or "!" .. line)
        end
        """ + "\n".join(f"show(function() return {spell(each)} end)" for each in calls))
    return work.output("lua5.4", "driver.lua", env={"LUA_CPATH": f"{BUILD}/lib/lua/?.so"})


def from_node(work, calls):
    spell = speller("tenon.load({!r}).{}({})", "null false true", "[{}]", "{{{}}}", "{}: {}",
                    data=lambda data: f"Buffer.from({list(data)})",
                    integer=lambda n: f"{n}" + "n" * (abs(n) >= 2 ** 24))
    work.write("driver.js", """
        const tenon = require('tenon');
        const plain = (key, x) => x instanceof Map ? Object.fromEntries(x) : x;
        const shown = (x) => typeof x === 'object' ? JSON.stringify(x, plain) : String(x);
        function show(call) {
          try {
            const result = call();
            console.log((result?.next ? [...result] : [result ?? '']).map(shown).join(' '));
          } catch (error) {
            console.log(`!${error.message}`);
          }
        }
        """ + "\n".join(f"show(() => {spell(each)});" for each in calls))
    return work.output("node", "driver.js", env={"NODE_PATH": f"{BUILD}/lib/node"})


def from_sqlite(work, calls):
    def spell(value):
        if isinstance(value, Call):
            return f"{value.plugin}_{value.function}({', '.join(map(spell, value.arguments))})"
        if isinstance(value, (list, dict)):
            return f"json('{quoted(value)}')"
        if isinstance(value, bytes):
            return f"x'{value.hex()}'"
        return f"'{value}'" if isinstance(value, str) else quoted(value)

    queries = [("select group_concat(value, ' ') from " if each.generates else "select ")
               + spell(each) for each in calls]
    work.write("driver.py", f"""
import sqlite3
db = sqlite3.connect(":memory:")
db.enable_load_extension(True)
db.load_extension("{BUILD}/lib/tenon_sqlite")
for plugin in {sorted({each.plugin for each in calls})}:
    db.execute("select tenon_load(?1, ?1 || '_')", [plugin])
for query in {queries}:
    try:
        print(*(value for value in db.execute(query).fetchone() if value is not None))
    except sqlite3.Error as error:
        print(f"!{{error}}")
""")
    return work.output(sys.executable, "driver.py")


def from_c(work, calls):
    def literal(value, kind):
        match value:
            case Call():
                return f"first({invocation(value)})"
            case bool():
                return f"tenon_boolean_for({kind}, {int(value)})"
            case str():
                return f"text({kind}, {quoted(value)})"
            case bytes():
                return f"bytes({escaped(value)}, {len(value)})"
            case int() | float():
                return f"tenon_from_{'integer' if isinstance(value, int) else 'real'}({value})"
        return f"json({quoted(quoted(value))})"

    def invocation(each):
        function = f'find("{each.plugin}", "{each.function}")'
        arguments = "".join(f"{literal(argument, f'kind({function}, {position})')}, "
                            for position, argument in enumerate(each.arguments))
        return f"{function}, (tenon_value[]){{{arguments}tenon_null()}}, {len(each.arguments)}"

    work.write("driver.c", r"""
        #include <stdio.h>
        #include <string.h>
        #include <tenon.h>
        #define MADE(how) tenon_value made; how; return made
        tenon_value text(int kind, char *s) { MADE(tenon_text_for(kind, s, strlen(s), &made)); }
        tenon_value bytes(char *s, int length) { MADE(tenon_from_bytes(s, length, &made)); }
        tenon_value json(char *s) { MADE(tenon_from_json(s, strlen(s), false, &made)); }
        tenon_value find(char *lib, char *name) {
            MADE(tenon_lookup(tenon_load(lib), name, &made));
        }
        tenon_value first(tenon_value function, tenon_value *args, int argc) {
            MADE(tenon_call(function, args, argc, &made));
        }
        int kind(tenon_value function, int position) {
            return tenon_kind_at(tenon_signature_of(tenon_function_of(function)), position);
        }
        void show(tenon_value callable, tenon_value *args, int argc) {
            const tenon_function *function = tenon_function_of(callable);
            tenon_generator *call = tenon_start(callable, args, argc);
            char line[200] = "";
            tenon_value value;
            tenon_status status;
            size_t length;
            while ((status = tenon_resume(call, &value)) == TENON_RESULT) {
                if ((function->n_columns && !tenon_columns_of(function, value)) ||
                    (!tenon_bytes_of(value, &length) && !tenon_to_json(value, 9999, &value))) {
                    status = TENON_ERROR;
                    break;
                }
                const char *shown = tenon_bytes_of(value, &length);
                strncat(strcat(line, *line ? " " : ""), shown, length);
            }
            const char *trouble =
                status == TENON_ERROR ? tenon_last_error()->message : tenon_last_reason();
            printf("%s%s\n", trouble ? "!" : "", trouble ? trouble : line);
            tenon_close(call);
        }
        int main(void) {""" + "".join(f"show({invocation(each)});\n" for each in calls) + "}")
    work.output("cc", f"-I{BUILD}/include", "driver.c", f"-L{BUILD}/lib",
                f"-Wl,-rpath,{BUILD}/lib", "-ltenon", "-o", "driver")
    return work.output("./driver")


HOSTS = {"icon": from_icon, "c": from_c, "python": from_python, "lua": from_lua,
         "sqlite": from_sqlite, "node": from_node}


def each_of(hosts):
    return pytest.mark.parametrize("host", [
        pytest.param(host, marks=[pytest.mark.node] * (host == "node")) for host in hosts])


def disagreements(driver, work, cases):
    """Those of the (call, expected line) pairs for which the driver prints something else."""
    lines = driver(work, [each for each, _ in cases]).splitlines()
    return [(each, expected, line) for (each, expected), line in zip(cases, lines, strict=True)
            if not (line[:1] == "!" and re.search(expected[1:], line) if expected[:1] == "!"
                    else line == expected)]


@each_of(HOSTS)
def test_a_host_gives_the_same_results_as_the_others(host, specimen, work):
    work.env["OI_NATIVE"] = str(specimen.parent)
    work.write("two.gz", gzip.compress(b"one\ntwo\n"))
    cases = [(each, others.get(host, gives)) for each, gives, others in CASES]
    assert disagreements(HOSTS[host], work, [pair for pair in cases if pair[1] is not None]) == []
