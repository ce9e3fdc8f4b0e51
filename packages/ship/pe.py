"""Reads a DLL for 64-bit Windows, as Microsoft's "PE Format" describes it."""
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tools import Refusal

IMPORTS, RESOURCES, RELOCATIONS = 1, 2, 5
AMD64, EXECUTABLE, WHOLE_POINTER, MANIFEST, IS_FOLDER = 0x8664, 0x20000000, 10, 24, 1 << 31


class Section(NamedTuple):
    size: int
    address: int
    stored_size: int
    offset: int
    flags: int


class Dll:
    """An address counts from `base`, where it would like to be loaded. An offset is in the file."""

    def __init__(self, path: Path) -> None:
        self.bytes = bytearray(path.read_bytes())
        try:
            header, = self.read("I", 0x3C)
            signature, processor, n_sections, optional_size = self.read("IHH12xH", header)
            if (signature, processor) != (int.from_bytes(b"PE", "little"), AMD64):
                raise struct.error
            self.base, = self.read("Q", header + 48)
            self.directories = [self.read("II", header + 136 + 8 * i) for i in range(16)]
            self.sections = [Section(*self.read("8xIIII12xI", header + 24 + optional_size + 40 * i))
                             for i in range(n_sections)]
        except struct.error:
            raise Refusal(f"{path} is not a DLL for 64-bit Windows") from None

    def read(self, layout: str, offset: int) -> tuple[int, ...]:
        return struct.unpack_from(f"<{layout}", self.bytes, offset)

    def offset_of(self, address: int) -> int:
        section = max((each for each in self.sections if each.address <= address),
                      key=lambda each: each.address)
        return section.offset + address - section.address

    def is_code(self, address: int) -> bool:
        return any(each.flags & EXECUTABLE and 0 <= address - each.address < each.size
                   for each in self.sections)

    def imports(self) -> Iterator[str]:
        table, _ = self.directories[IMPORTS]
        while table and (name := self.read("12xI", self.offset_of(table))[0]):
            start = self.offset_of(name)
            yield self.bytes[start:self.bytes.index(0, start)].decode(errors="replace")
            table += 20

    def pointers(self) -> Iterator[tuple[int, int]]:
        """The address of each pointer into the DLL itself, and the address that it holds."""
        block, size = self.directories[RELOCATIONS]
        end = block + size
        while block < end:
            page, size = self.read("II", self.offset_of(block))
            for entry in self.read(f"8x{size // 2 - 4}H", self.offset_of(block)):
                if entry >> 12 == WHOLE_POINTER:
                    place = page + (entry & 0xFFF)
                    yield place, self.read("Q", self.offset_of(place))[0] - self.base
            block += size

    def hide_manifest(self) -> None:
        """Gives it a number at which the loader does not look for one."""
        def entries(folder: int) -> range:
            named, numbered = self.read("12xHH", folder)
            return range(folder + 16 + 8 * named, folder + 16 + 8 * (named + numbered), 8)

        if address := self.directories[RESOURCES][0]:
            root = self.offset_of(address)
            for kind, folder in (self.read("II", entry) for entry in entries(root)):
                for entry in entries(root + folder - IS_FOLDER) if kind == MANIFEST else ():
                    self.bytes[entry + 1] |= 0x40
