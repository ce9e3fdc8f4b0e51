"""python3 read_xml.py FILE TAG ATTRIBUTE ROUNDS: prints each reader's best seconds, as JSON.

Each adds up the lengths of one tag's texts, or of one of its attributes.
"""
import json
import sys
import time
from importlib import import_module
from importlib.util import find_spec
from xml.etree.ElementTree import iterparse
from xml.parsers.expat import ParserCreate

PATH, TAG, ATTRIBUTE, ROUNDS = sys.argv[1], sys.argv[2], sys.argv[3] or None, int(sys.argv[4])
rows = import_module("tenon").load("./xmlrows.so").rows
peer = import_module("peer")


def by_rows(wanted: str, key: str | None) -> int:
    total = 0
    for _, tag, attribute, value in rows(PATH):
        if tag == wanted and attribute == key:
            total += len(value)
    return total


def by_chosen_rows(wanted: str, key: str | None) -> int:
    return sum(len(value) for _, _, attribute, value in rows(PATH, wanted) if attribute == key)


def by_arrow(wanted: str, key: str | None) -> int:
    arrow, compute = import_module("pyarrow"), import_module("pyarrow.compute")
    total = 0
    for batch in arrow.RecordBatchReader.from_stream(rows(PATH)):
        keys = batch["attribute"]
        chosen = compute.and_(compute.equal(batch["tag"], wanted),
                              compute.equal(keys, key) if key else keys.is_null())
        total += compute.sum(compute.utf8_length(batch["value"].filter(chosen))).as_py() or 0
    return total


def by_iterparse(wanted: str, key: str | None) -> int:
    total = 0
    for _, element in iterparse(PATH):
        if element.tag == wanted:
            total += len(element.get(key) if key else element.text)
        element.clear()
    return total


def by_pyexpat(wanted: str, key: str | None) -> int:
    total, is_inside = 0, False

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal total, is_inside
        if (is_inside := tag == wanted) and key:
            total += len(attributes[key])

    def end(tag: str) -> None:
        nonlocal is_inside
        is_inside = False

    def text(data: str) -> None:
        nonlocal total
        if is_inside:
            total += len(data)

    parser = ParserCreate()
    parser.buffer_text, parser.StartElementHandler = True, start
    if not key:
        parser.EndElementHandler, parser.CharacterDataHandler = end, text
    with open(PATH, "rb") as file:
        parser.ParseFile(file)
    return total


def by_hand(wanted: str, key: str | None) -> int:
    def consume(some: list[tuple[int, str, str | None, str]], wanted: str = wanted,
                key: str | None = key) -> None:
        total = 0
        for _, tag, attribute, value in some:
            if tag == wanted and attribute == key:
                total += len(value)
        sums.append(total)

    sums: list[int] = []
    with open(PATH, "rb") as file:
        peer.read(file.fileno(), consume)
    return sum(sums)


def with_empty_handlers(wanted: str, key: str | None) -> None:
    with open(PATH, "rb") as file:
        peer.read(file.fileno())


readers = {"Rows": by_rows, "One tag's rows": by_chosen_rows, "iterparse": by_iterparse,
           "pyexpat": by_pyexpat, "Rows by hand": by_hand, "expat alone": with_empty_handlers}
if find_spec("pyarrow"):
    readers["Arrow"] = by_arrow
best, totals = dict.fromkeys(readers, float("inf")), set()
for _ in range(ROUNDS):
    for name, read in readers.items():
        started = time.process_time()
        totals.add(read(TAG, ATTRIBUTE))
        best[name] = min(best[name], time.process_time() - started)
if len(totals - {None}) > 1:
    sys.exit(f"the totals differ: {totals}")
print(json.dumps(best))
