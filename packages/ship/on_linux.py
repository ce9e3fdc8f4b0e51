"""Packages for the kind of Linux that makes them."""
import os
import re
import tempfile
from pathlib import Path

from libraries import take_along
from project import Project
from target import Target, words_of
from tools import Misuse, Refusal, pkg_config, require, run

# The compiler's and the C library's, whose licences ask for no notice in what links them.
TOOLCHAIN_ARCHIVES = re.compile(r"lib(gcc.*|stdc\+\+|(c|pthread|mvec)(_nonshared)?|m|dl|rt)\.a")
BOOST = "libboost_context.a"


def link_to_copies(command: list[str], inputs: set[Path], copies: dict[Path, Path],
                   library: Path) -> None:
    """To rename what a library needs, patchelf adds a second table of its symbols. The linker need
    not, if it finds the copies in place of its `inputs`. It cannot for one given by its path."""
    copy_of = {original.resolve(): copy for original, copy in copies.items()}
    first = next((at for at, word in enumerate(command) if word.startswith("-L")), len(command))
    with tempfile.TemporaryDirectory(dir=library.parent) as folder:
        for name, copy in {file.name: copy_of.get(file.resolve()) for file in inputs}.items():
            if copy:
                Path(folder, name).symlink_to(copy.absolute())
        linked = Path(folder, "linked")
        run(*command[:first], f"-L{folder}", *command[first:], "-o", linked)
        if len({run("patchelf", "--print-needed", "--print-rpath", each)
                for each in (linked, library)}) == 1:
            linked.replace(library)


class Linux(Target):
    suffix, libraries = ".so", "_libs"
    own_sources = "platform/posix/*.c", "runtime/loader/elf*.c"
    to_save_space = "-fno-asynchronous-unwind-tables", "-falign-jumps=1"

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.cc = words_of("CC", "cc")
        self.build_options, self.cflags, self.ldflags = [], [], []
        self.runtime_flags = ["-fPIC", "-fno-plt", "-fno-semantic-interposition"]
        self.search = {"LD_LIBRARY_PATH": os.pathsep.join(filter(None, [
            *map(str, self.library_folders()), os.environ.get("LD_LIBRARY_PATH")]))}
        if project.sysroot:
            self.use_sysroot(project.sysroot)
        require("patchelf")

    def use_sysroot(self, sysroot: Path) -> None:
        """Its headers and libraries come first. The system's other ones are still found."""
        if not (sysroot / "usr/include/stdio.h").exists():
            raise Misuse(f"{sysroot} is not a sysroot: it has no usr/include/stdio.h")
        multiarch = run(*self.cc, "-print-multiarch").strip()
        self.cflags = [f"--sysroot={sysroot}", f"-B{sysroot}/usr/lib64", "-pthread",
                       "-idirafter/usr/include", f"-idirafter/usr/include/{multiarch}"]
        self.ldflags = [f"-L{sysroot}/lib64", f"-L{sysroot}/usr/lib64"]

    def inspect(self, tenon: Path, ordinary: Path, option: str) -> str:
        return run(tenon, "inspect", ordinary, option, env=self.search)

    def dependencies(self, has_heap: bool) -> tuple[list[str], list[str]]:
        folder, = pkg_config("libtommath", "--variable=libdir", "libtommath-dev")
        return (pkg_config("libtommath", "--cflags", "libtommath-dev"),
                [f"-L{folder}", "-l:libtommath.a", *self.stack_switch()])

    def stack_switch(self) -> list[str]:
        """The archive, if there is one. The link drops it unless a function is stackful."""
        folder, = pkg_config("libtommath", "--variable=libdir", "libtommath-dev")
        found = Path(folder, BOOST), Path(run(*self.cc, f"-print-file-name={BOOST}").strip())
        return [str(file) for file in found if file.is_absolute() and file.exists()][:1]

    def require_stacks(self) -> None:
        if not self.stack_switch():
            raise Refusal(f"a stackful function needs {BOOST}: install libboost-context-dev")

    def link(self, command: list[str], runtime: Path, entry: str, library: Path) -> list[Path]:
        exports = runtime.with_name("exports")
        exports.write_text(f"{{ global: {entry}; local: *; }};\n")
        folder = library.with_name(self.project.module + self.libraries)
        # A host may close a library, but the runtime's handlers for exit and fork point into it.
        command = [*(word for word in command if word != "-Wl,-z,defs"),
                   "-Wl,--as-needed", "-lm", "-ldl", "-pthread",
                   f"-Wl,--defsym,{entry}=tenon_package_entry", "-Xlinker",
                   f"--version-script={exports}", f"-Wl,-rpath,$ORIGIN/{folder.name}",
                   "-Wl,-z,nodelete,-z,noseparate-code,--trace"]
        inputs = {*map(Path, run(*command).splitlines())}
        archives = {file for file in inputs
                    if file.suffix == ".a" and not TOOLCHAIN_ARCHIVES.fullmatch(file.name)}
        if copies := take_along(library, folder, self.search):
            link_to_copies(command, inputs, copies, library)
        return [*copies, *sorted(archives)]
