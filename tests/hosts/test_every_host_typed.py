"""Each C type at its edges, in every host. test_every_host.py has the drivers, and says how a case
is written. What only one host has, such as NumPy's arrays, is in that host's own tests."""
import struct

from hosts import test_every_host as every
from hosts.test_every_host import HOSTS, disagreements


def call(name, *arguments):
    return every.call(f"edges.{name}", *arguments)


def case(name, *arguments, gives, **others):
    return call(name, *arguments), gives, others


def refused(name, *arguments, says="", **others):
    """Icon's &errortext has only the kind of error."""
    return case(name, *arguments, gives=f"!argument '\\w+' must be .*{says}",
                **{"icon": "!expected|Invalid"} | others)


def integers():
    for bits in (8, 16, 32):
        for name, least, most in ((f"i{bits}", -2 ** (bits - 1), 2 ** (bits - 1) - 1),
                                  (f"u{bits}", 0, 2 ** bits - 1)):
            yield from (case(name, n, gives=str(n)) for n in (least, most))
            yield from (refused(name, n, says=f"from {least} to {most}")
                        for n in (least - 1, most + 1))


NAN, INFINITY = call("ratio", 0, 0), call("ratio", 1, 0)
CASES = [
    *integers(),
    case("i64", 2 ** 63 - 1, gives=str(2 ** 63 - 1)),
    case("i64", -2 ** 63 + 1, gives=str(-2 ** 63 + 1)),
    refused("i64", 1e19),
    case("i32", 3.0, gives="3"),
    refused("i32", 2.5),
    refused("i32", INFINITY),
    refused("i32", "x"),
    refused("i32"),
    case("i32", 1, 2, gives="!([Ii]ncorrect|wrong) number of arguments"),
    case("narrowed", 128, gives="!the result must be", icon="!Invalid value"),

    # Lua and SQL have the same 64 bits, with a sign.
    case("most", gives=str(2 ** 64 - 1), lua="-1", sqlite="-1"),
    case("digits", call("u64", call("most")), gives=str(2 ** 64 - 1)),
    refused("digits", -1, lua=str(2 ** 64 - 1), sqlite=str(2 ** 64 - 1)),
    case("digits", gives="7"),
    case("digits", None, gives="7", sqlite=""),
    case("digits", 0, gives="0"),

    # Reals. SQLite has no NaN.
    case("spelt", call("f64", 0.1), gives="0.10000000000000001"),
    case("spelt", call("f64", 1.7976931348623157e308), gives="1.7976931348623157e+308"),
    case("spelt", call("f64", 2.2250738585072014e-308), gives="2.2250738585072014e-308"),
    case("spelt", call("ratio", 0, -1), gives="-0"),
    case("spelt", call("f32", 0.1), gives="0.10000000149011612"),
    case("spelt", call("f32", INFINITY), gives="inf"),
    case("spelt", call("f32", NAN), gives="nan", sqlite=None),
    case("spelt", 2 ** 53, gives=str(2 ** 53)),
    refused("spelt", 2 ** 53 + 1, says="fits in a double"),
    refused("f32", 2 ** 24 + 1, says="fits in a float"),
    refused("f32", 1e39, says="fits in a float"),

    # Booleans. A default never stands for false.
    case("truth", gives="on"),
    case("truth", True, gives="on"),
    case("truth", False, gives="off", icon="on"),
    case("truth", call("negated", True), gives="off"),
    case("truth", call("negated", False), gives="on"),
    refused("truth", 2),

    # Text and bytes.
    case("same_text", "", gives=""),
    case("same_text", "caf\u00e9 \U0001F600", gives="caf\u00e9 \U0001F600"),
    case("size", "\u00e9", gives="2"),
    case("size", b"a\0b", gives="3"),
    case("hex", call("same_text", b"a\0b"), gives="610062"),
    *(refused("size", bad, says="UTF-8")
      for bad in (b"\xff", b"\xc3", b"\xc0\x80", b"\xf4\x90\x80\x80")),
    case("hex", call("not_utf8"), gives="!UTF-8", icon="ff", c="ff", python="ff",
         lua="ff", sqlite="ff"),
    case("hex", call("same_bytes", b"\0\xff"), gives="00ff"),
    case("hex", call("same_bytes", b""), gives=""),
    case("hex", "\u00e9", gives="c3a9"),
    case("hex", bytes(range(90)), gives=bytes(range(90)).hex()),

    # Arrays: a list is converted, and bytes are packed elements.
    case("total", [], gives="0"),
    case("total", b"", gives="0"),
    case("total", [-32768, 32767, 3.0], gives="2"),
    case("total", struct.pack("3h", -1, 2, 300), gives="301"),
    refused("total", b"abc", says="2 bytes to an element"),
    case("total", [1, 32768], gives="!must be|expected"),
    case("total", [1, 2.5], gives="!must be|expected"),
    refused("total", 5, says="an array of int16_t"),
    case("total", call("doubled", [1, -2, 300]), gives="598"),
    case("total", call("doubled", []), gives="0"),
    case("dot", [1, 2], [3, 4.25], gives="11.5"),
    case("dot", [1], [1, 2], gives="!'a' and 'b' must have the same length|^!Invalid value$"),

    # Generators, failure, and functions that use the runtime.
    case("words*", "a bc  def", gives="a bc def"),
    case("words*", "a bc  def", 2, gives="bc def"),
    case("words*", "", gives=""),
    refused("words*", "a", 0.5),
    case("one_then_error*", gives="!Invalid value"),
    case("missing", gives="!No such file"),
    case("sized", [1, [2]], 3, gives="7"),
    refused("sized", [], 256, says="from 0 to 255"),

    # Handles.
    case("Box_opened", call("box", 5), gives="5"),
    case("Box_locked", call("box", 5), gives="5"),
    refused("Box_opened", 5, says="a Box handle"),
]


@every.each_of(HOSTS)
def test_a_host_treats_each_type_as_the_others_do(host, edges, work):
    work.env["OI_NATIVE"] = str(edges.parent)
    cases = [(each, others.get(host, gives)) for each, gives, others in CASES]
    wrong = disagreements(HOSTS[host], work, [pair for pair in cases if pair[1] is not None])
    assert not wrong, "\n".join(map(str, wrong))
