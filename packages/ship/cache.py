"""The user's cache. Each entry is named for a hash of what went into it, and appears whole."""
import fcntl
import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tools import write_files


def digest(contents: bytes) -> str:
    return hashlib.sha256(contents).hexdigest()[:32]


@contextmanager
def entry(*inputs: object) -> Iterator[Path]:
    """Gives its path, which may not exist yet. No other command has it meanwhile."""
    folder = Path(os.environ.get("TENON_CACHE") or
                  Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "tenon"))
    folder.mkdir(parents=True, exist_ok=True)
    path = folder.absolute() / digest(repr(inputs).encode())
    with open(path.with_suffix(".lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield path


def portable_headers(source: Path, *patterns: str, replacements: dict[str, str] = {}) -> list[str]:
    """The flags for a cross compiler to find these, and none of this system's other headers."""
    contents = {str(file.relative_to(source)): file.read_bytes()
                for pattern in patterns for file in sorted(source.glob(pattern))}
    contents |= {name: text.encode() for name, text in replacements.items()}
    with entry(contents) as folder:
        if not folder.exists():
            draft = Path(tempfile.mkdtemp(dir=folder.parent))
            write_files(draft, contents)
            draft.rename(folder)
    return [f"-I{folder}"]
