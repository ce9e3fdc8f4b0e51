"""python3 drive.py WORKLOAD N MODULE: prints a checksum, and the CPU seconds of the fastest run."""
import importlib
import sys
import time

import numpy

workload, n, module = sys.argv[1], int(sys.argv[2]), sys.argv[3]
lib = importlib.import_module(module)
lib = lib.load("./lib.so") if module == "tenon" else lib
if workload == "drain":
    def run() -> object:
        results = lib.count_to(n)
        return numpy.asarray(results) if module == "tenon" else numpy.fromiter(results, numpy.int64)
else:
    given = numpy.arange(n, dtype=float if workload == "poly" else numpy.int64)

    def run() -> object:
        return getattr(lib, workload)(given)

seconds: list[float] = []
while sum(seconds) < 0.3 and len(seconds) < 20:
    start = time.process_time()
    result = run()
    seconds.append(time.process_time() - start)
print(numpy.asarray(result).sum(), min(seconds))
