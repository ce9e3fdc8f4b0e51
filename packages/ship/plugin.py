"""The author's plugin: compiled once, then linked with the runtime and each host in turn."""
import json
import os
import re
import shlex
from pathlib import Path

import libraries
from runtime import Runtime
from target import Target
from tools import Refusal, run


def quoted(text: str, escape: str) -> str:
    """A string literal, in which `escape` formats each byte that is not a letter or a digit."""
    return '"' + "".join(chr(byte) if bytes([byte]).isalnum() or byte in b" ._-" else
                         escape.format(byte) for byte in text.encode()) + '"'


class Plugin:
    def __init__(self, target: Target, root: Path, scratch: Path) -> None:
        self.project, self.target, self.scratch = target.project, target, scratch
        self.tenon = root / "bin/tenon"
        self.ordinary = scratch / f"{self.project.module}{target.suffix}"
        env = {name: f"{shlex.join(words)} {os.environ.get(name, '')}"
               for name, words in (("CFLAGS", target.cflags), ("CXXFLAGS", target.cflags),
                                   ("LDFLAGS", target.ldflags))}

        # An ordinary build explains any mistake, and can be inspected.
        arguments = [*target.build_options, *self.project.build_arguments]
        run(self.tenon, "build", "-o", self.ordinary, *arguments, env=env, speaks=True)
        self.report = json.loads(self.inspect("--json"))
        has_heap = not all(function["parallel"] for function in self.report["functions"])
        if any(function["stackful"] for function in self.report["functions"]):
            target.require_stacks()
        self.runtime = Runtime(root, has_heap, target)
        self.link_command = run(self.tenon, "build", "--objects", scratch,
                                f"-DTENON_HAS_HEAP={has_heap:d}", *arguments,
                                env=env).split("\0")[:-1]

    def inspect(self, option: str) -> str:
        return self.target.inspect(self.tenon, self.ordinary, option)

    def link(self, host: str, host_flags: list[str], entry: str, library: Path) -> dict[str, bytes]:
        """Writes a library that exports only `entry`, which is the tenon_package_entry of
        hosts/HOST/package.c. The libraries that it needs go in a folder beside it.

        Returns the licences that must go with those files, by the name of a file for each."""
        project, scratch = self.project, self.scratch
        self.runtime.seal(host, host_flags, scratch / "runtime.o")
        (scratch / "names.c").write_text("".join(
            f"const char tenon_package_{name}[] = " + quoted(text, "\\{:03o}") + ";\n"
            for name, text in (("name", project.module), ("version", project.version),
                               ("description", project.description))) + self.target.extra_source)
        library.parent.mkdir(parents=True, exist_ok=True)
        # The command may be a C++ compiler's.
        command = [*self.link_command, "-xc", f"{scratch}/names.c", "-xnone",
                   f"{scratch}/runtime.o", "-Wl,--gc-sections,-O1", "-s", "-o", str(library)]
        return self.licences(self.target.link(command, scratch / "runtime.o", entry, library))

    def licences(self, linked: list[Path]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        for file in self.project.license_files:
            name = file.name
            while name in found:
                name = f"{file.parent.name}-{name}"
            found[name] = file.read_bytes()
        found["LICENSE.tenon"] = (self.runtime.source / "LICENSE").read_bytes()
        for library in linked:
            stem = re.sub(r"\.(a$|dll$|so\b.*)", "", library.name)
            if given := self.project.library_licenses.get(stem):
                found[f"LICENSE.{stem}"] = given.read_bytes()
            elif packaged := libraries.licence_of(library):
                found[f"LICENSE.{packaged[0]}"] = packaged[1]
            elif library.suffix != ".a":  # An archive in no package is the author's own.
                raise Refusal(f"{library} must travel with its licence, which no package of this "
                              f"system has: add --library-license {stem}=FILE")
        return found
