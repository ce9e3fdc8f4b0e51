"""Stackful functions: the XML reader of examples/ beside Python's own, and yield beside suspend."""
import json
import random
from collections.abc import Callable, Iterator
from pathlib import Path

from bench.setup import PYTHON, SOURCES, Setup
from bench.table import Table
from bench.timing import Command, race_less_starting
from bench.typed import PEERS

DATAFRAMES = PEERS.with_name("dataframes") / "bin/python"
BYTES, STEPS = 20_000_000, 10_000_000
WORDS = "mortise tenon dovetail oak ash walnut chisel plane saw café &amp; of the a".split()


def phrase(most: int) -> str:
    return " ".join(random.choices(WORDS, k=random.randint(1, most)))


def book(n: int) -> str:
    return (f'  <book id="b{n}">\n    <author>{phrase(2)}</author>\n'
            f"    <title>{phrase(6)}</title>\n    <year>{random.randint(1900, 2020)}</year>\n"
            f"    <price>{random.uniform(1, 99):.2f}</price>\n"
            f"    <summary>{phrase(20)}</summary>\n  </book>\n")


def place(n: int) -> str:
    return (f'  <node id="{n}" lat="{random.uniform(-90, 90):.7f}" '
            f'lon="{random.uniform(-180, 180):.7f}">\n'
            f'    <tag k="{phrase(1)}" v="{phrase(3)}"/>\n  </node>\n')


def write_document(path: Path, record: Callable[[int], str], size: int) -> None:
    random.seed(1)
    with path.open("wb") as file:
        file.write(b"<all>\n")
        for n in range(size):
            if file.write(record(n).encode()) and file.tell() > size:
                break
        file.write(b"</all>\n")


def read_xml(setup: Setup) -> Table:
    folder = setup.folder("stackful/read_xml.py", "../examples/callbacks/xmlrows.r")
    Command([setup.tenon / "bin/tenon", "build", "xmlrows.r", "-lexpat"], folder).run()
    python = DATAFRAMES if setup.has("pyarrow", DATAFRAMES.exists()) else Path(PYTHON)
    headers = Command([python, "-c", "import sysconfig; print(sysconfig.get_path('include'))"],
                      folder).run().decode().strip()
    Command(["cc", "-O2", "-DNDEBUG", "-shared", "-fPIC", "-fno-plt", f"-I{headers}",
             SOURCES / "stackful/peer_python.c", "-lexpat", "-o", "peer.so"], folder).run()
    driver = Command([python, "read_xml.py", "all.xml"], folder,
                     {"PYTHONPATH": f"{setup.tenon}/lib/python"})
    table = Table(f"Reading {setup.size(BYTES):,} bytes of XML from Python: milliseconds",
                  headline="An XML reader over expat, beside Python's own")
    for shape, record, tag, key in ("texts", book, "title", ""), ("attributes", place, "tag", "v"):
        write_document(folder / "all.xml", record, setup.size(BYTES))
        costs = {name: seconds * 1e3 for name, seconds in
                 json.loads(driver.plus(tag, key, setup.rounds).run()).items()}
        ways = {way: costs.pop(way)
                for way in ("Rows", "One tag's rows", "Arrow") if way in costs}
        for way, cost in ways.items():
            table.add(f"{way}, of {shape}", {"Tenon": cost} | costs, peers=["iterparse", "pyexpat"])
    return table


def take_steps(setup: Setup) -> Table:
    icon = setup.icon_program(setup.tenon, "stackful/drive.icn")
    folder, here = icon.folder, SOURCES / "stackful"
    Command([setup.tenon / "bin/tenon", "build", here / "lib.r", "-I.", "-o", "lib.so"],
            folder).run()
    Command(["cc", "-O2", here / "drive.c", f"-I{setup.tenon}/include", f"-L{setup.tenon}/lib",
             f"-Wl,-rpath,{setup.tenon}/lib", "-ltenon", "-o", "drive"], folder).run()
    drivers = {"C": Command([folder / "drive"], folder), "Icon": icon,
               "Python": Command([PYTHON, here / "drive.py"], folder,
                                 {"PYTHONPATH": f"{setup.tenon}/lib/python"})}
    table, steps = Table("yield beside suspend: nanoseconds for each result"), setup.size(STEPS)
    for row, length in ("step", steps), ("generator of 3", 3):
        suspending, yielding = (race_less_starting(drivers, setup.rounds, name, steps, length)
                                for name in ("count_to", "pushed_to"))
        for host in drivers:
            table.add(f"{row}, from {host}", {"suspend": suspending[host], "yield": yielding[host]})
    return table


def run(setup: Setup) -> Iterator[Table]:
    yield read_xml(setup)
    yield take_steps(setup)
