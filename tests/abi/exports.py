"""The names that libtenon is meant to export."""
import re

from harness import BUILD


def public_names():
    headers = "".join((BUILD / "include" / name).read_text()
                      for name in ("tenon.h", "tenon/arguments.h", "tenon/copier.h",
                                   "tenon/direct.h", "tenon/host_handles.h"))
    hosts = re.sub(r"/\*.*?\*/", "", headers, flags=re.DOTALL)
    plugins = re.findall(r"^TENON_(?:FUNCTION|VARIABLE|SUPPORT\w*)\((\w+)",
                         (BUILD / "include/tenon/api.def").read_text(), re.MULTILINE)
    return {*re.findall(r"TENON_API[^(]*?(\w+)\(", hosts), *(f"tenon_{name}" for name in plugins)}
