"""Copies into an installation the libraries that its runtime and commands link, beyond libc."""
import json
import re
import shutil
import subprocess
from pathlib import Path

PARTS_OF_LIBC = re.compile(r"ld-|lib(c|m|dl|pthread|rt)\.so")


def output(*argv: str | Path) -> str:
    return subprocess.run(argv, check=True, stdout=subprocess.PIPE, text=True).stdout


def patch(binary: Path, *options: str) -> str:
    return output("patchelf", *options, binary)


def linked_libraries(binary: Path) -> dict[str, Path]:
    """Those that it names itself, and that come from the system."""
    found = dict(re.findall(r"^\t(\S+) => (/.*) \(0x", output("ldd", binary), re.MULTILINE))
    return {name: Path(found[name]) for name in patch(binary, "--print-needed").split()
            if not PARTS_OF_LIBC.match(name) and not name.startswith("libtenon")}


def licences_of(library: Path) -> tuple[str, list[Path]]:
    """The conda or Debian package that it came in, and the files that hold its licence."""
    file = library.resolve()
    for record in file.parent.parent.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if f"lib/{file.name}" in package["files"]:
            folder = Path(package["extracted_package_dir"], "info/licenses")
            return package["name"], sorted(filter(Path.is_file, folder.rglob("*")))
    owner = subprocess.run(["dpkg-query", "--search", f"*/{file.name}"],
                           stdout=subprocess.PIPE, text=True).stdout.partition(":")[0]
    return owner, [Path("/usr/share/doc", owner, "copyright")] if owner else []


def copy_licence(library: Path, licences: Path) -> None:
    package, files = licences_of(library)
    if not files:
        raise SystemExit(f"Cannot bundle {library}: no package has its licence")
    (licences / package).write_bytes(b"\n".join(file.read_bytes() for file in files))


def add_libraries(root: Path, licences: Path) -> None:
    # A library may travel only with its licence, and other systems do not say where that is.
    if not shutil.which("dpkg-query"):
        print("This is not Debian, so the wheel will use this system's libraries")
        return

    # A copy may not find its libraries from its new place, so the original is asked.
    users = [(user, user) for user in (*root.glob("bin/*"), *root.glob("lib/libtenon.so.?"))]
    while users:
        user, original = users.pop()
        libraries = linked_libraries(original)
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
