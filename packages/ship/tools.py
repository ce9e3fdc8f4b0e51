"""Runs other programs, and says what to install if one is missing."""
import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

Word = str | Path

WAYS_TO_INSTALL = {
    "auditwheel": "pipx install auditwheel",
    "luarocks": "apt install luarocks",
    "npm": "apt install npm",
    "objcopy": "apt install binutils",
    "patchelf": "apt install patchelf",
    "pkg-config": "apt install pkg-config",
    "x86_64-w64-mingw32-gcc": "apt install gcc-mingw-w64-x86-64-win32",
    "wheel": "apt install python-wheel-common, or pipx install wheel",
}

verbose = False


class Refusal(Exception):
    """Ends the command with this message, or with none if a tool has given one."""

    status = 1


class Misuse(Refusal):
    status = 2


def require(*programs: str) -> None:
    missing = [f"{name} ({WAYS_TO_INSTALL.get(name, 'a C compiler, or name one in CC')})"
               for name in programs if not shutil.which(name)]
    if missing:
        raise Refusal(f"install {' and '.join(missing)}")


def run(*argv: Word, cwd: Path | None = None, env: Mapping[str, str] = {},
        speaks: bool = False) -> str:
    """Returns the output. Its messages are shown only if it fails, unless it `speaks` for us."""
    words = [os.fspath(word) for word in argv]
    require(words[0])
    if verbose:
        print(shlex.join(words), file=sys.stderr)
    done = subprocess.run(words, cwd=cwd, env={**os.environ, **env}, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=None if speaks else subprocess.PIPE)
    if done.returncode == 0:
        return os.fsdecode(done.stdout)
    if speaks:
        raise Misuse() if done.returncode == Misuse.status else Refusal()
    sys.stderr.buffer.write(done.stderr or done.stdout)
    raise Refusal(f"{Path(words[0]).name} failed")


def pkg_config(module: str, option: str, debian_package: str) -> list[str]:
    require("pkg-config")
    if subprocess.run(["pkg-config", "--exists", module]).returncode != 0:
        raise Refusal(f"install the headers of {module} (apt install {debian_package})")
    return shlex.split(run("pkg-config", option, module))


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    for name, contents in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(contents)
