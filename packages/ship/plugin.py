"""The author's plugin: compiled once, then linked with the runtime and each host in turn."""
import json
import os
import re
import shlex
from pathlib import Path

import libraries
from project import Project
from runtime import Runtime, sysroot_flags, words_of
from tools import Refusal, run

# The compiler's and the C library's, whose licences ask for no notice in what links them.
TOOLCHAIN_ARCHIVES = re.compile(r"lib(gcc.*|stdc\+\+|(c|pthread|mvec)(_nonshared)?|m|dl|rt)\.a")


def quoted(text: str, escape: str) -> str:
    """A string literal, in which `escape` formats each byte that is not a letter or a digit."""
    return '"' + "".join(chr(byte) if bytes([byte]).isalnum() or byte in b" ._-" else
                         escape.format(byte) for byte in text.encode()) + '"'


def library_folders(project: Project) -> list[str]:
    """Where the link finds libraries, which is where to look for them until they are copied."""
    words = project.build_arguments + words_of("LDFLAGS")
    folders = [word[2:] or following for word, following in zip(words, [*words[1:], ""])
               if word.startswith("-L")]
    folders += [os.path.dirname(word) for word in words if re.match(r"[^-].*\.so\b", word)]
    return [*(os.path.abspath(folder) for folder in folders),
            *filter(None, [os.environ.get("LD_LIBRARY_PATH")])]


class Plugin:
    def __init__(self, project: Project, root: Path, scratch: Path) -> None:
        self.project, self.scratch = project, scratch
        self.tenon = root / "bin/tenon"
        self.ordinary = scratch / f"{project.module}.so"
        sysroot = project.sysroot
        added = {"CFLAGS": sysroot_flags(sysroot),
                 "LDFLAGS": [f"-L{sysroot}/lib64", f"-L{sysroot}/usr/lib64"] if sysroot else []}
        env = {name: f"{shlex.join(words)} {os.environ.get(name, '')}"
               for name, words in added.items()}

        # An ordinary build explains any mistake, and can be inspected.
        arguments = project.build_arguments
        run(self.tenon, "build", "-o", self.ordinary, *arguments, env=env, speaks=True)
        self.search = {"LD_LIBRARY_PATH": os.pathsep.join(library_folders(project))}
        self.report = json.loads(self.inspect("--json"))
        has_heap = not all(function["parallel"] for function in self.report["functions"])
        self.runtime = Runtime(root, has_heap, sysroot)
        command = run(self.tenon, "build", "--objects", scratch, f"-DTENON_HAS_HEAP={has_heap:d}",
                      *arguments, env=env).split("\0")[:-1]
        self.link_command = [word for word in command if word != "-Wl,-z,defs"]

    def inspect(self, option: str) -> str:
        return run(self.tenon, "inspect", self.ordinary, option, env=self.search)

    def link(self, host: str, host_flags: list[str], entry: str, library: Path) -> dict[str, bytes]:
        """Writes a library that exports only `entry`, which is the tenon_package_entry of
        hosts/HOST/package.c. The libraries that it needs go in NAME_libs, beside it.

        Returns the licences that must go with those files, by the name of a file for each."""
        project, scratch = self.project, self.scratch
        self.runtime.seal(host, host_flags, scratch / "runtime.o")
        (scratch / "names.c").write_text("".join(
            f"const char tenon_package_{name}[] = " + quoted(text, "\\{:03o}") + ";\n"
            for name, text in (("name", project.module), ("version", project.version),
                               ("description", project.description))))
        (scratch / "exports").write_text(f"{{ global: {entry}; local: *; }};\n")
        library.parent.mkdir(parents=True, exist_ok=True)
        # A host may close a library, but the runtime's handlers for exit and fork point into it.
        inputs = run(*self.link_command, scratch / "names.c", scratch / "runtime.o",
                     "-Wl,--as-needed", "-lm", "-ldl", "-pthread", "-s", "-o", library,
                     f"-Wl,--defsym,{entry}=tenon_package_entry", "-Xlinker",
                     f"--version-script={scratch}/exports",
                     f"-Wl,-rpath,$ORIGIN/{project.module}_libs",
                     "-Wl,--gc-sections,-z,nodelete,-z,noseparate-code,--trace")
        shared = libraries.take_along(library, library.with_name(f"{project.module}_libs"),
                                      self.search)
        archives = {Path(line) for line in inputs.splitlines() if line.endswith(".a")
                    and not TOOLCHAIN_ARCHIVES.fullmatch(os.path.basename(line))}
        return self.licences([*shared, *sorted(archives)])

    def licences(self, linked: list[Path]) -> dict[str, bytes]:
        found = {file.name: file.read_bytes() for file in self.project.license_files}
        found["LICENSE.tenon"] = (self.runtime.source / "LICENSE").read_bytes()
        for library in linked:
            stem = re.sub(r"\.(a$|so\b.*)", "", library.name)
            if given := self.project.library_licenses.get(stem):
                found[f"LICENSE.{stem}"] = given.read_bytes()
            elif packaged := libraries.licence_of(library):
                found[f"LICENSE.{packaged[0]}"] = packaged[1]
            elif library.suffix != ".a":  # An archive in no package is the author's own.
                raise Refusal(f"{library} must travel with its licence, which no package of this "
                              f"system has: add --library-license {stem}=FILE")
        return found


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, contents in files.items():
        (folder / name).write_bytes(contents)
