"""From Node, beside the same functions written by hand for Node-API, and called through koffi."""
import re
import shutil
import subprocess
from collections.abc import Iterator

from bench.setup import Setup
from bench.table import Table
from bench.timing import Command, check_outputs

CALLERS = "Node-API", "koffi"
ITERATORS = "Node-API", "Node-API and JavaScript", "koffi"

# Thousands of steps, and the peers that can do each.
WORKLOADS = {"call": (20_000, CALLERS), "untyped call": (20_000, CALLERS),
             "method": (10_000, CALLERS), "text": (5_000, CALLERS), "buffer": (5_000, CALLERS),
             "list": (2_000, ["Node-API"]), "callback": (2_000, ["Node-API"]),
             "step": (10_000, ITERATORS), "pure step": (10_000, ITERATORS),
             "text step": (5_000, ["Node-API"]), "short generator": (2_000, ITERATORS)}
COLLATZ_NUMBERS = 1_000_000


def race(drivers: dict[str, Command], rounds: int, workload: str, steps: int) -> dict[str, float]:
    runs = [{name: driver.plus(workload, steps).run().split() for name, driver in drivers.items()}
            for _ in range(rounds)]
    check_outputs({name: checksum for name, (checksum, _) in runs[0].items()})
    return {name: min(float(each[name][1]) for each in runs) for name in drivers}


def run(setup: Setup) -> Iterator[Table]:
    if not setup.has("Node", shutil.which("node") and (setup.tenon / "lib/node").exists()):
        return
    headers, = re.findall("^NODE_API_INCLUDE_DIR:.*?=(.*)",
                          (setup.tenon / "CMakeCache.txt").read_text(), re.MULTILINE)
    folder = setup.folder(*(f"node/{name}" for name in
                            "lib.r plain.h plain.c peer.c peers.js drive.js threads.js".split()))
    Command([setup.tenon / "bin/tenon", "build", "lib.r"], folder).run()
    cc = Command(["cc", "-O2", "-shared", "-fPIC", "-fno-plt", "plain.c"], folder)
    cc.plus("-o", "plain.so").run()
    cc.plus("-flto", "-fvisibility=hidden", f"-I{headers}", "peer.c", "-o", "peer.node").run()
    has_koffi = setup.has("koffi", shutil.which("npm") and subprocess.run(
        ["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder,
         "koffi@2"]).returncode == 0)

    def drivers(script: str, *names: str) -> dict[str, Command]:
        return {name: Command(["node", script, name], folder,
                              {"NODE_PATH": f"{setup.tenon}/lib/node"})
                for name in ("Tenon", *names) if name != "koffi" or has_koffi}

    table = Table("From Node: nanoseconds for each step", headline="From Node", charted=True)
    for workload, (thousands, peers) in WORKLOADS.items():
        table.add(workload, race(drivers("drive.js", *peers), setup.rounds, workload,
                                 setup.size(thousands) * 1000), peers=peers)
    yield table

    table = Table("Two long calls from Node: elapsed milliseconds")
    for name, driver in drivers("threads.js", "koffi").items():
        times = map(float, driver.plus(setup.size(COLLATZ_NUMBERS), setup.rounds).run().split())
        table.add(name, dict(zip(["One thread", "Two threads"], times)), ["Two threads"],
                  ["One thread"])
    yield table
