"""The plugins that come with Tenon, from Icon, beside Python's modules for the same jobs."""
import gzip
import random
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from bench.setup import PYTHON, Setup
from bench.table import Table
from bench.timing import Command, race_for_each_step

RECORDS = 1_000_000
WORDS = "mortise tenon dovetail rabbet dado mitre lap scarf dowel biscuit".split()
LABELS = {"regex matches": "regex matches: PCRE2's JIT against re"}


def write_log(folder: Path, count: int) -> None:
    generator = random.Random(1)
    records = [(i, generator.choice(WORDS), generator.random() * 1000) for i in range(count)]
    text = "".join(f"{i:09} cut a {word} joint; length={size:.0f} mm\n"
                   for i, word, size in records)
    (folder / "log").write_text(text)
    (folder / "log.gz").write_bytes(gzip.compress(text.encode(), 6))
    with closing(sqlite3.connect(folder / "log.db")) as db, db:
        db.execute("create table log(id integer primary key, word, size)")
        db.executemany("insert into log values (?, ?, ?)", records)


def run(setup: Setup) -> Iterator[Table]:
    folder = setup.folder("plugins/drive.icn", "plugins/drive.py")
    count = setup.size(RECORDS)
    write_log(folder, count)
    drivers = {"Tenon": Command([setup.tenon / "bin/tenon", "run", "drive.icn"], folder),
               "CPython": Command([PYTHON, "drive.py"], folder)}
    table = Table(f"Plugins from Icon: CPU nanoseconds for each of {count:,} records",
                  headline="Plugins from Icon, beside Python's modules")
    for workload, plugin in (("gzip lines", "zlib"), ("regex matches", "regex"),
                             ("SQL rows", "sqlite")):
        built = setup.tenon / f"lib/tenon/plugins/{plugin}.so"
        if setup.has(f"the {plugin} plugin", built.exists()):
            commands = {name: driver.plus(workload) for name, driver in drivers.items()}
            table.add(LABELS.get(workload, workload),
                      race_for_each_step(commands, setup.rounds, count), ["Tenon"], ["CPython"])
    yield table
