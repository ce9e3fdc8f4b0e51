"""What a suite has to work with: the installations to compare, and a scratch folder."""
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from bench.timing import Command

SOURCES = Path(__file__).resolve().parent
PYTHON = "/usr/bin/python3"


def icon_environment(home: Path) -> dict[str, str]:
    """Selects an installation of Tenon or of Object Icon, which are laid out alike."""
    env = {"OI_HOME": str(home), "PATH": f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}"}
    if (home / "lib/main").is_dir():
        env["OI_PATH"] = os.pathsep.join(str(home / "lib" / folder)
                                         for folder in ("main", "gui", "xml", "parser", "ipl"))
    return env


@dataclass
class Setup:
    tenon: Path
    object_icon: Path | None
    scratch: Path
    scale: float
    rounds: int
    left_out: list[str] = field(default_factory=list)

    def size(self, usual: int) -> int:
        return max(1, round(usual * self.scale))

    def folder(self, *sources: str) -> Path:
        """A new folder that holds copies of these files of bench/, and of what plugins include."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        for source in (*sources, "kernels.r", "sum_calls.r"):
            shutil.copy(SOURCES / source, folder)
        return folder

    def icon_program(self, home: Path, source: str, extra: str = "") -> Command:
        """Translates a file of bench/, with `extra` after it, in a folder of its own."""
        folder = self.folder()
        (folder / "program.icn").write_text((SOURCES / source).read_text() + extra)
        env = icon_environment(home)
        Command([home / "bin/oit", "-s", "program.icn"], folder, env).run()
        return Command([folder / "program"], folder, env)

    def has(self, peer: str, found: object) -> bool:
        """Notes a peer that was not found, so that the report can name it."""
        if not found and peer not in self.left_out:
            self.left_out.append(peer)
        return bool(found)

    def has_package(self, peer: str, program: str, package: str) -> bool:
        """Whether there is both an interpreter and the headers to extend it."""
        return self.has(peer, shutil.which(program)
                        and subprocess.run(["pkg-config", "--exists", package]).returncode == 0)

    def has_python_module(self, name: str) -> bool:
        return self.has(name, shutil.which(PYTHON) and subprocess.run(
            [PYTHON, "-c", f"import {name}"], capture_output=True).returncode == 0)

    def icon_homes(self) -> dict[str, Path]:
        homes = {"Tenon": self.tenon}
        if self.has("Object Icon", self.object_icon) and self.object_icon:
            homes["Object Icon"] = self.object_icon
        return homes


def build_extension(folder: Path, name: str, package: str) -> None:
    """Compiles NAME.c into NAME.so, against the headers of a pkg-config package."""
    flags = Command(["pkg-config", "--cflags", package], folder).run().decode().split()
    Command(["cc", "-O2", "-shared", "-fPIC", "-fno-plt", "-DNDEBUG", f"-I{SOURCES.parent}", *flags,
             f"{name}.c", "-o", f"{name}.so"], folder).run()
