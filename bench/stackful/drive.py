"""drive.py FUNCTION STEPS LENGTH: sums that many results, from generators of that length."""
import sys
from importlib import import_module

generate = getattr(import_module("tenon").load("./lib.so"), sys.argv[1])
steps, length = map(int, sys.argv[2:])
print(sum(sum(generate(length)) for _ in range(0, steps, length)))
