"""Packages for 64-bit Windows, made with MinGW.

Most hosts do not look for a library's DLLs beside it, and a process has only one DLL of each name.
Both are cured by a private assembly: a folder of DLLs that the library's manifest asks for."""
import re
import sys
from functools import cache
from pathlib import Path
from xml.sax.saxutils import quoteattr

import stand_in
from cache import portable_headers
from pe import Dll
from project import Project, compiles_for_windows
from target import Target, words_of
from tools import Misuse, Refusal, pkg_config, require, run

OF_WINDOWS_10 = re.compile(r"(api|ext)-ms-.*|ucrtbase\.dll")
OF_VISUAL_CXX = re.compile(r"(vcruntime|msvcp|vcomp|concrt)\d+.*")

# An import names its DLL. python3.dll forwards to whichever Python is running.
OF_HOSTS = {"python3.dll": r"_?Py\w+", "lua54.dll": r"luaL?_\w+"}

# GCC's ask for no notice. MinGW's own do, and libmingw32.a stands for all of them.
TOOLCHAIN_ARCHIVES = re.compile(r".*\.dll\.a|lib(gcc.*|stdc\+\+|m|moldname|mingwex|msvcrt|ucrt"
                                r"|(advapi|kernel|shell|user)32|(win)?pthread)\.a")

# A host may close a library, but handles and other threads may still point into it.
PIN = """#include <windows.h>
__attribute__((constructor)) static void pin(void)
{
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                       (const WCHAR *)pin, &(HMODULE){0});
}
"""


def manifest(body: str) -> str:
    return ('<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n<assembly '
            f'xmlns="urn:schemas-microsoft-com:asm.v1" manifestVersion="1.0">{body}</assembly>\n')


class Windows(Target):
    suffix, libraries, extra_source = ".dll", "_dlls", PIN
    own_sources = "platform/windows/*.c", "runtime/loader/pe*.c"
    sealing = ("--remove-section=.drectve",)  # It would export tenon_package_entry too.

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self.cc = words_of("CC") if compiles_for_windows() else ["x86_64-w64-mingw32-gcc"]
        self.build_options, self.cflags, self.ldflags = ["--target", "windows"], [], []
        # A file's jump tables share a section, which would keep all their functions. The usual code
        # model reaches each variable through a pointer, which a plugin's of that name would share.
        self.runtime_flags = ["-D_WIN32_WINNT=0x0A00", "-D_FILE_OFFSET_BITS=64",
                              "-D__USE_MINGW_ACCESS", "-fno-jump-tables", "-mcmodel=small"]
        self.folders = self.library_folders()
        self.late_libraries: list[Path] = []
        if sysroot := project.sysroot:
            prefix = sysroot / "Library" if (sysroot / "Library").is_dir() else sysroot
            if not (prefix / "lib").is_dir():
                raise Misuse(f"{sysroot} is not a sysroot: it has neither Library/lib nor lib")
            self.cflags, self.ldflags = [f"-idirafter{prefix}/include"], [f"-L{prefix}/lib"]
            self.folders.append(prefix / "lib")
        require(self.cc[0])

    @cache
    def find(self, name: str) -> Path | None:
        """A library that the linker would find, or a DLL in the bin that goes with its folder."""
        for folder in self.folders:
            for file in (*sorted(folder.glob("*")), *sorted(folder.glob("../bin/*"))):
                if file.name.lower() == name.lower():
                    return file
        found = Path(run(*self.cc, f"-print-file-name={name}").strip())
        return found if found.is_absolute() else None

    def inspect(self, tenon: Path, ordinary: Path, option: str) -> str:
        library = ordinary.with_suffix(".so")
        if not library.exists():
            stand_in.build(tenon, self.tool("nm"), ordinary, library)
        return run(tenon, "inspect", library, option)

    def dependencies(self, has_heap: bool) -> tuple[list[str], list[str]]:
        if not has_heap:  # The linker drops every use of libtommath, so any header will do.
            folder, = pkg_config("libtommath", "--variable=includedir", "libtommath-dev")
            return portable_headers(Path(folder), "tommath.h"), []
        library = self.find("libtommath.a") or self.find("tommath.lib")
        if not library:
            raise Refusal("a function that is not parallel needs libtommath for Windows: run "
                          "`micromamba create -p DIR --platform win-64 -c conda-forge libtommath`, "
                          "and add --sysroot DIR")
        self.late_libraries = [library]
        # Microsoft's compiler has no 128-bit type, so its digits are narrower than GCC assumes.
        return [f"-idirafter{library.parent.parent}/include",
                *(["-DMP_32BIT"] if library.suffix == ".lib" else [])], []

    def link(self, command: list[str], runtime: Path, entry: str, library: Path) -> list[Path]:
        scratch, folder = runtime.parent, library.with_name(self.project.module + self.libraries)
        (scratch / "names.def").write_text(f"EXPORTS\n{entry} = tenon_package_entry\n")
        (scratch / "script").write_text(self.linker_script())
        words: list[str | Path] = [
            *command, scratch / "names.def", *self.host_imports(runtime),
            *self.late_libraries, "-l:libwinpthread.a", "-T", scratch / "script",
            "-Wl,-u,tenon_package_entry,--no-insert-timestamp,--trace"]
        archives = {Path(line).resolve() for line in run(*words).splitlines() if line.endswith(".a")
                    and not TOOLCHAIN_ARCHIVES.fullmatch(Path(line).name)}
        if dlls := self.needed_by(library):
            run(*words, self.assemble(dlls, folder, scratch))
        return [*dlls, *sorted(archives)]

    def linker_script(self) -> str:
        """Windows needs each function's unwind entry, if only for Lua's longjmp. The usual script
        has those keep their functions. With this one, a dropped function's entry is empty."""
        _, script, _ = re.split(r"\n=+\n", run(self.tool("ld"), "--verbose"))
        return script.replace("KEEP(*(.pdata*))", "*(.pdata*)")

    def host_imports(self, runtime: Path) -> list[Path]:
        """An import library of what the runtime wants of its host, if it wants anything."""
        wanted, scratch = run(self.tool("nm"), "-u", runtime), runtime.parent
        for dll, pattern in OF_HOSTS.items():
            if names := re.findall(rf" (?:__imp_)?({pattern})$", wanted, re.MULTILINE):
                (scratch / "host.def").write_text(
                    "\n".join([f"LIBRARY {dll}", "EXPORTS", *sorted(set(names))]))
                run(self.tool("dlltool"), "-d", "host.def", "-l", "host.dll.a", cwd=scratch)
                return [scratch / "host.dll.a"]
        return []

    def needed_by(self, library: Path) -> list[Path]:
        """All the DLLs that it needs, and that those do, but for Windows' and the host's."""
        found = [library]
        for user in found:
            for name in Dll(user).imports():
                plain = name.lower()
                if plain in OF_HOSTS or OF_WINDOWS_10.fullmatch(plain):
                    continue
                if file := self.find(name):
                    found += [] if file in found else [file]
                elif OF_VISUAL_CXX.fullmatch(plain):
                    print(f"tenon: note: {user.name} needs {name}, which is not here, so its "
                          "users need Microsoft's Visual C++ runtime", file=sys.stderr)
                elif not self.is_of_windows(plain):
                    raise Refusal(f"cannot find {name}, which {user.name} needs: name its folder "
                                  "with -L")
        return found[1:]

    def is_of_windows(self, name: str) -> bool:
        """MinGW has an import library for each, beside that of kernel32.dll."""
        kernel = self.find("libkernel32.a")
        return bool(kernel and kernel.with_name(f"lib{Path(name).stem}.a").exists())

    def assemble(self, dlls: list[Path], folder: Path, scratch: Path) -> Path:
        """Fills the folder, and returns an object that has a library's manifest ask for it."""
        identity = (f'<assemblyIdentity type="win32" name="{folder.name}" version="1.0.0.0" '
                    'processorArchitecture="amd64"/>')
        names = {file.name.lower() for file in dlls}
        folder.mkdir(exist_ok=True)
        for file in dlls:
            dll = Dll(file)
            if not names.isdisjoint(map(str.lower, dll.imports())):
                dll.hide_manifest()  # With one of its own, it would not see the assembly.
            (folder / file.name).write_bytes(dll.bytes)
        (folder / f"{folder.name}.manifest").write_text(manifest(
            identity + "".join(f"<file name={quoteattr(file.name)}/>" for file in dlls)), "utf-8")
        (scratch / "manifest").write_text(manifest(
            f"<dependency><dependentAssembly>{identity}</dependentAssembly></dependency>"))
        (scratch / "manifest.rc").write_text('2 24 "manifest"\n')
        run(run(*self.cc, "-dumpmachine").strip() + "-windres", "--preprocessor=cat",
            "manifest.rc", "manifest.o", cwd=scratch)
        return scratch / "manifest.o"
