"""From Node, beside the same functions written by hand for Node-API."""
import re
import shutil
from collections.abc import Iterator

from bench.setup import Setup
from bench.table import Table
from bench.timing import Command, race_less_starting

# Thousands of steps: enough for V8's warming up not to count.
WORKLOADS = {"call": 30_000, "untyped call": 30_000, "method": 20_000, "text": 10_000,
             "buffer": 10_000, "list": 2_000, "step": 10_000, "pure step": 20_000,
             "text step": 5_000, "short generator": 2_000}


def run(setup: Setup) -> Iterator[Table]:
    if not setup.has("Node", shutil.which("node") and (setup.tenon / "lib/node").exists()):
        return
    headers, = re.findall("^NODE_API_INCLUDE_DIR:.*?=(.*)",
                          (setup.tenon / "CMakeCache.txt").read_text(), re.MULTILINE)
    folder = setup.folder("node/lib.r", "node/peer.c", "node/drive.js")
    Command([setup.tenon / "bin/tenon", "build", "lib.r"], folder).run()
    Command(["cc", "-O2", "-shared", "-fPIC", "-fno-plt", f"-I{headers}", "peer.c",
             "-o", "peer.node"], folder).run()
    node = Command(["node", "drive.js"], folder, {"NODE_PATH": f"{setup.tenon}/lib/node"})
    drivers = {"Tenon": node.plus("./lib.so"), "Node-API": node.plus("./peer.node")}

    table = Table("From Node: CPU nanoseconds for each step", headline="From Node")
    for workload, thousands in WORKLOADS.items():
        costs = race_less_starting(drivers, setup.rounds, workload, setup.size(thousands) * 1000)
        table.add(workload, costs, peers=["Node-API"])
    yield table
