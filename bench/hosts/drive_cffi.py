"""Makes a plain C function, called through cffi, stand in for the hand-written module's `add`."""
import importlib
import sys

ffi = importlib.import_module("cffi").FFI()
ffi.cdef("long add(long a, long b);")
sys.modules["peer_python"] = ffi.dlopen("./plain.so")
with open("drive.py", encoding="utf-8") as driver:
    exec(driver.read())
