"""The names that libtenon is meant to export."""
import re

from harness import BUILD


def public_names():
    front = (BUILD / "include/tenon.h").read_text()
    headers = front + "".join((BUILD / "include" / name).read_text()
                              for name in re.findall(r"#include <(tenon/.*)>", front))
    hosts = re.sub(r"/\*.*?\*/", "", headers, flags=re.DOTALL)
    plugins = re.findall(r"^TENON_(?:FUNCTION|VARIABLE|SUPPORT\w*)\((\w+)",
                         (BUILD / "include/tenon/api.def").read_text(), re.MULTILINE)
    return {*re.findall(r"TENON_API[^(]*?(\w+)\(", hosts), *(f"tenon_{name}" for name in plugins)}
