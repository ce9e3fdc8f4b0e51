"""Makes Tenon's plugin stand in for the hand-written module, and runs the same driver on it."""
import sys

import tenon

lib = tenon.load("./lib.so")
if "Counter_bump" in vars(lib) and "Counter" not in vars(lib):
    setattr(lib, "Counter", tenon.bind_class(lib, "Counter", ptr=0))
sys.modules["peer_python"] = lib
with open("drive.py", encoding="utf-8") as driver:
    exec(driver.read())  # Importing runpy would take a twentieth as long as a quick workload.
