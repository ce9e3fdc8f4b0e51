"""Copies into an installation the libraries that its runtime and commands link, beyond libc."""
import shutil
from pathlib import Path

from libraries import licence_of, needed_by
from tools import run


def patch(binary: Path, *options: str) -> None:
    run("patchelf", *options, binary)


def copy_licence(library: Path, licences: Path) -> None:
    if not (found := licence_of(library)):
        raise SystemExit(f"Cannot bundle {library}: no package has its licence")
    package, text = found
    (licences / package).write_bytes(text)


def add_libraries(root: Path, licences: Path) -> None:
    # A library may travel only with its licence, and other systems do not say where that is.
    if not shutil.which("dpkg-query"):
        print("This is not Debian, so the wheel will use this system's libraries")
        return

    # A copy may not find its libraries from its new place, so the original is asked.
    users = [(user, user) for user in (*root.glob("bin/*"), *root.glob("lib/libtenon.so.?"))]
    while users:
        user, original = users.pop()
        libraries = {name: library for name, library in needed_by(original).items()
                     if not name.startswith("libtenon")}
        for name, library in libraries.items():
            # Under its own name, the copy would be given to every other module that wants one.
            copy = root / "lib" / name.replace("lib", "libtenon-", 1)
            if not copy.exists():
                copy_licence(library, licences)
                shutil.copyfile(library, copy)
                patch(copy, "--set-soname", copy.name)
                users.append((copy, library))
            patch(user, "--replace-needed", name, copy.name)
        if libraries:
            patch(user, "--set-rpath", "$ORIGIN/../lib")
