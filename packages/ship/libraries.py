"""Finds the shared libraries that a binary needs, and their licences, and takes them along."""
import hashlib
import json
import re
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from tools import Refusal, run

# Every Linux has these, and a process must have only one of each.
OF_THE_SYSTEM = re.compile(r"ld-|lib(c|m|mvec|dl|pthread|rt|util|resolv|anl|gcc_s|stdc\+\+)\.so")


def needed_by(binary: Path, env: Mapping[str, str] = {}) -> dict[str, Path]:
    """Those that it names itself, but for the system's own."""
    names = [name for name in run("patchelf", "--print-needed", binary).splitlines()
             if not OF_THE_SYSTEM.match(name)]
    listing = run("ldd", binary, env=env) if names else ""
    found = dict(re.findall(r"^\t(\S+) => (/.*) \(0x", listing, re.MULTILINE))
    return {name: Path(found.get(name, name)) for name in names}


def licence_of(library: Path) -> tuple[str, bytes] | None:
    """The conda or Debian package that it came in, and that package's licence."""
    file = library.resolve()
    records = (each for prefix in file.parents[:3] for each in prefix.glob("conda-meta/*.json"))
    for record in records:
        package = json.loads(record.read_bytes())
        if file.relative_to(record.parent.parent).as_posix() in package["files"]:
            folder = Path(package["extracted_package_dir"], "info/licenses")
            texts = [text.read_bytes() for text in sorted(folder.rglob("*")) if text.is_file()]
            return (package["name"], b"\n".join(texts)) if texts else None
    if not shutil.which("dpkg-query"):
        return None
    # Debian lists some of /usr/lib as /lib.
    owner = subprocess.run(["dpkg-query", "--search", "*" + str(file).removeprefix("/usr")],
                           capture_output=True, text=True).stdout.partition(":")[0].split(",")[0]
    notice = Path("/usr/share/doc", owner, "copyright")
    if not owner or not notice.exists():
        return None
    text = notice.read_bytes()
    cited = sorted({Path(path.decode()) for path in
                    re.findall(rb"/usr/share/common-licenses/[\w.-]*\w", text)})
    return owner, b"\n".join([text, *(path.read_bytes() for path in cited if path.is_file())])


def take_along(binary: Path, folder: Path, env: Mapping[str, str]) -> dict[Path, Path]:
    """Copies all that `binary` needs into `folder`, beside it, and returns each original's copy.

    The system's loader shares a library by its name, so each copy is named for its contents."""
    copies = {}
    users = [(binary, binary, f"$ORIGIN/{folder.name}")]
    while users:
        user, original, search_path = users.pop()
        needed = needed_by(original, env)
        for name, library in needed.items():
            if not library.is_file():
                raise Refusal(f"cannot find {name}, which {original.name} needs: name its folder "
                              "with -L")
            stem = library.name.partition(".so")[0].replace(".", "_")
            copy = folder / f"{stem}-{hashlib.sha256(library.read_bytes()).hexdigest()[:8]}.so"
            if not copy.exists():
                folder.mkdir(exist_ok=True)
                shutil.copyfile(library, copy)
                copies[library] = copy
                users.append((copy, library, "$ORIGIN"))
            run("patchelf", "--replace-needed", name, copy.name, user)
        if user != binary:
            run("patchelf", "--set-soname", user.name, user)
        # One change at a time: patchelf 0.14 mixes them up.
        run("patchelf", *(["--set-rpath", search_path] if needed else ["--remove-rpath"]), user)
    return copies
