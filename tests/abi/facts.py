"""Lists all that a built plugin assumes of the runtime: each slot of the table, each symbol, each
member of a structure and each constant, as the C compiler sees them in the headers.

    python3 tests/abi/facts.py build/include

adds the facts that are new to the record. It never takes one out, since plugins that rely on it
have been built. The record is for 64-bit systems.
"""
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

RECORD = Path(__file__).with_name("recorded.txt")
HEADERS = ["tenon/library.h", "tenon/plugin.h", "tenon/rtl.h"]
ENTRY = re.compile(r" <(?P<depth>\d+)><(?P<id>\w+)>: Abbrev Number: \d+ \(DW_TAG_(?P<tag>\w+)\)")
EXPORT = re.compile(r"^TENON_(?:FUNCTION|VARIABLE|SUPPORT\w*)\((\w+)", re.MULTILINE)
ATTRIBUTE = re.compile(r" +<\w+> +DW_AT_(?P<name>\w+) *: (?:\(.*\): )?(?P<value>.*)")


@dataclass
class Entry:
    tag: str
    attributes: dict = field(default_factory=dict)
    children: list = field(default_factory=list)


def debugging_entries(source, include):
    with tempfile.TemporaryDirectory() as folder:
        compiled = Path(folder, "headers.o")
        subprocess.run(["gcc", "-g", "-fno-eliminate-unused-debug-types", "-I", include,
                        "-xc", "-c", "-", "-o", compiled], input=source, text=True, check=True)
        dump = subprocess.check_output(["readelf", "--debug-dump=info", compiled], text=True)
    entries, parents = {}, []
    for line in dump.splitlines():
        if found := ENTRY.match(line):
            entry = entries[f"<0x{found['id']}>"] = Entry(found["tag"])
            parents[int(found["depth"]):] = [entry]
            if len(parents) > 1:
                parents[-2].children.append(entry)
        elif found := ATTRIBUTE.match(line):
            parents[-1].attributes[found["name"]] = found["value"]
    return entries


def spelling(entries, user):
    """The type of `user`, without qualifiers or typedef names, which do not reach machine code."""
    if "type" not in user.attributes:
        return "void"
    entry = entries[user.attributes["type"]]
    if entry.tag == "pointer_type":
        return spelling(entries, entry) + "*"
    if entry.tag == "array_type":
        last = entry.children[0].attributes.get("upper_bound")
        return spelling(entries, entry) + f"[{int(last, 0) + 1 if last else ''}]"
    if entry.tag == "subroutine_type":
        parameters = ["..." if child.tag == "unspecified_parameters" else spelling(entries, child)
                      for child in entry.children]
        return f"{spelling(entries, entry)}({', '.join(parameters)})"
    if "type" in entry.attributes:
        return spelling(entries, entry)
    return entry.attributes.get("name", entry.tag)


def member_facts(entries, structure, prefix, base=0):
    for member in structure.children:
        offset = base + int(member.attributes.get("data_member_location", "0"), 0)
        inner = entries[member.attributes["type"]]
        name = ".".join(filter(None, [prefix, member.attributes.get("name")]))
        if inner.tag in ("structure_type", "union_type") and "name" not in inner.attributes:
            yield from member_facts(entries, inner, name, offset)
        elif prefix != "tenon_table" or offset < 16 or name.startswith("tenon_table.tenon_"):
            yield f"{name} at {offset} is {spelling(entries, member)}"


def type_facts(entries):
    for entry in entries.values():
        name = entry.attributes.get("name")
        if entry.tag == "enumerator":
            yield f"{name} = {int(entry.attributes['const_value'], 0)}"
        elif entry.tag == "structure_type" and name and entry.children:
            yield from member_facts(entries, entry, name)
            # Only the runtime allocates the table and the blocks, so they may grow. So may a
            # signature, which starts with its size.
            if name not in ("tenon_table", "tenon_signature") and not name.startswith("b_"):
                yield f"{name} has {entry.attributes['byte_size']} bytes"


def facts(include):
    """The facts about the headers in the folder `include`, less those about the system's own."""
    texts = "".join(header.read_text() for header in Path(include, "tenon").glob("*.h"))
    own_words = set(re.findall(r"\b(?:struct|union) (\w+) \{", texts))
    own_words |= set(re.findall(r"\b(?:TENON|tenon|D)_\w+", texts))
    own_words.remove("tenon_retry")  # Both its writer and its reader are compiled into the plugin.
    source = "".join(f"#include <{header}>\n" for header in HEADERS)
    found = type_facts(debugging_entries(source + "enum { TENON_ABI_IS = TENON_ABI };", include))
    types = [fact for fact in found if re.match(r"\w+", fact)[0] in own_words | {"TENON_ABI_IS"}]
    exported = EXPORT.findall(Path(include, "tenon/api.def").read_text())
    return types + [f"tenon_{name} is a symbol of the library" for name in exported]


def recorded():
    return RECORD.read_text().splitlines() if RECORD.exists() else []


if __name__ == "__main__":
    known = recorded()
    known += [fact for fact in facts(sys.argv[1]) if fact not in known]
    RECORD.write_text("".join(f"{fact}\n" for fact in known))
