"""The PEP 517 backend. The wheel's `tenon` folder is both the package and a whole installation."""
from __future__ import annotations

import base64
import csv
import hashlib
import io
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import bundle

SOURCE = Path(__file__).resolve().parents[2]
NAME = "tenon-rtl"  # On PyPI, "tenon" is an unrelated package.
COMMANDS = ("tenon", "rtt", "oit")
TAG = "cp311-abi3-" + re.sub(r"\W", "_", sysconfig.get_platform())

Settings = dict[str, str]


def project(field: str) -> str:
    call = (SOURCE / "CMakeLists.txt").read_text(encoding="utf-8").partition("\nproject(")[2]
    return str(re.findall(rf'{field} ("[^"]*"|\S+)', call)[0]).strip('"')


def release() -> str:
    return f"{NAME.replace('-', '_')}-{project('VERSION')}"


def metadata() -> str:
    return (f"Metadata-Version: 2.2\nName: {NAME}\nVersion: {project('VERSION')}\n"
            f"Summary: {project('DESCRIPTION')}\nLicense: MIT\nRequires-Python: >=3.11\n")


def require(*programs: str) -> None:
    if missing := [program for program in programs if not shutil.which(program)]:
        raise SystemExit(f"Building Tenon needs {' and '.join(missing)}: see docs/install.md")


def describe_python(folder: Path) -> None:
    """Tells pkg-config of the Python that runs pip. Its own folder of descriptions will not do,
    since a conda Python's would also put that environment's libraries in place of the system's."""
    headers = Path(sysconfig.get_path("include"))
    folder.mkdir(parents=True)
    if (headers / "Python.h").exists():
        (folder / "python3.pc").write_text(
            f"Name: Python\nDescription: Headers\nVersion: {sysconfig.get_python_version()}\n"
            f"Cflags: -I{shlex.quote(str(headers))}\n")


def compile_tenon(build: Path) -> None:
    describe_python(build / "pkgconfig")
    folders = [str(build / "pkgconfig"), os.environ.get("PKG_CONFIG_PATH")]
    environment = {"CMAKE_BUILD_TYPE": "Release", "CMAKE_BUILD_PARALLEL_LEVEL": str(os.cpu_count()),
                   **os.environ, "PKG_CONFIG_PATH": os.pathsep.join(filter(None, folders))}
    # With the link paths kept, the libraries that are bundled are the ones that were linked.
    subprocess.run(["cmake", "-S", SOURCE, "-B", build, "-DCMAKE_INSTALL_RPATH_USE_LINK_PATH=ON",
                    f"-DCMAKE_BUILD_TYPE={environment['CMAKE_BUILD_TYPE']}"],
                   env=environment, check=True)
    subprocess.run(["cmake", "--build", build], env=environment, check=True)


def replace_links(lib: Path) -> None:
    """A wheel holds no links, and two copies of libtenon would be two runtimes. So the file takes
    the name that programs load, and its other names become scripts that send the linker there."""
    unversioned = lib / "libtenon.so"
    loaded, versioned = lib / unversioned.readlink(), unversioned.resolve()
    versioned.replace(loaded)
    unversioned.unlink()
    for other in unversioned, versioned:
        other.write_text(f"INPUT({loaded.name})\n")


def lay_out_package(build: Path, package: Path) -> None:
    subprocess.run(["cmake", "--install", build, "--prefix", package, "--strip"], check=True,
                   env=os.environ | {"DESTDIR": ""})
    python_host = package / "lib/python/tenon"
    if not python_host.exists():
        raise SystemExit("Building Tenon needs the headers of Python 3.11 or later")
    shutil.copytree(python_host, package, dirs_exist_ok=True)
    shutil.rmtree(python_host.parent)
    shutil.copy(Path(__file__).with_name("launcher.py"), package / "_launcher.py")
    bundle.patch(package / "_native.abi3.so", "--set-rpath", "$ORIGIN/lib")
    replace_links(package / "lib")


def describe(info: Path) -> None:
    shutil.copy(SOURCE / "LICENSE", info / "licenses")
    (info / "METADATA").write_text(metadata())
    (info / "WHEEL").write_text(
        f"Wheel-Version: 1.0\nGenerator: tenon\nRoot-Is-Purelib: false\nTag: {TAG}\n")
    (info / "entry_points.txt").write_text("[console_scripts]\n" + "".join(
        f"{command} = tenon._launcher:{command}\n" for command in COMMANDS))


def pack(tree: Path, wheel: Path, record_name: str) -> None:
    record = io.StringIO()
    rows = csv.writer(record, lineterminator="\n")
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(filter(Path.is_file, tree.rglob("*"))):
            name, contents = file.relative_to(tree).as_posix(), file.read_bytes()
            digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).rstrip(b"=")
            rows.writerow([name, f"sha256={digest.decode()}", len(contents)])
            archive.write(file, name)
        rows.writerow([record_name, "", ""])
        archive.writestr(record_name, record.getvalue())


def build_wheel(wheel_directory: str, config_settings: Settings | None = None,
                metadata_directory: str | None = None) -> str:
    """The setting `built=FOLDER` packs a finished build, instead of making one."""
    require("cmake", "patchelf", "pkg-config")
    built = (config_settings or {}).get("built")
    wheel = Path(wheel_directory, f"{release()}-{TAG}.whl")
    with tempfile.TemporaryDirectory() as scratch:
        build, tree = Path(built or f"{scratch}/build"), Path(scratch, "tree")
        info = tree / f"{release()}.dist-info"
        (info / "licenses").mkdir(parents=True)
        if not built:
            compile_tenon(build)
        lay_out_package(build, tree / "tenon")
        bundle.add_libraries(tree / "tenon", info / "licenses")
        describe(info)
        pack(tree, wheel, f"{info.name}/RECORD")
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: Settings | None = None) -> str:
    """Archives the last commit."""
    require("git")
    archive = Path(sdist_directory, f"{release()}.tar.gz").resolve()
    with tempfile.TemporaryDirectory() as scratch:
        described = Path(scratch, "PKG-INFO")
        described.write_text(metadata())
        subprocess.run(["git", "-C", SOURCE, "archive", f"--prefix={release()}/",
                        f"--add-file={described}", "-o", archive, "HEAD"], check=True)
    return archive.name
