"""Lets `tenon inspect` read a plugin for Windows, with no Windows to run it.

A manifest is data, laid out alike on both systems. So a library for this one takes a copy of the
DLL's data and lists its units. In place of all the DLL's code it has one function, which fails."""
import re
from pathlib import Path

from pe import Dll
from tools import Refusal, run

SOURCE = r"""#include <imported.h>
__asm__(".pushsection .data; .balign 4096; image: .incbin \"image\"; .popsection");
extern TENON_HIDDEN char image[];
static tenon_status no_code(void) { return TENON_FAILED; }
static const unsigned pointers[][2] = {%s}, units[] = {%s};
__attribute__((constructor)) static void relocate(void)
{
    for (size_t i = 0; i < sizeof pointers / sizeof *pointers; i++)
        *(void **)(image + pointers[i][0]) = pointers[i][1] ? image + pointers[i][1]
                                                            : (void *)no_code;
    for (size_t i = 0; i < sizeof units / sizeof *units; i++) {
        ((tenon_unit *)(image + units[i]))->next = tenon_units;
        tenon_units = (tenon_unit *)(image + units[i]);
    }
}
TENON_PLUGIN;
"""


def build(tenon: Path, nm: str, plugin: Path, library: Path) -> None:
    dll = Dll(plugin)
    units = [int(address, 16) - dll.base for address in
             re.findall(r"^(\w+) [dD] tenon_this_unit\b", run(nm, "-n", plugin), re.MULTILINE)]
    if not units:
        raise Refusal("the plugin has no functions, or was linked with -s")
    with open(library.with_name("image"), "wb") as image:
        for section in dll.sections:
            image.truncate(section.address + section.size)
            image.seek(section.address)
            image.write(dll.bytes[section.offset:section.offset + section.stored_size])
    pointers = (f"{{{place}, {0 if dll.is_code(address) else address}}}"
                for place, address in dll.pointers())
    source = library.with_suffix(".c")
    source.write_text(SOURCE % (",\n".join(pointers), ", ".join(map(str, units))))
    run(tenon, "build", source, "-o", library, cwd=library.parent,
        env=dict.fromkeys(["CC", "CPPFLAGS", "CFLAGS", "LDFLAGS"], ""))
