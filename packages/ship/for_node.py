"""A tarball for `npm install`, which has nothing left to compile."""
import json
import os
import platform
import re
import shutil
import sys
import tarfile
from pathlib import Path

from cache import digest
from plugin import Plugin
from project import Project
from tools import Misuse, Refusal, write_files

BUILT_IN = """assert async_hooks buffer child_process cluster console constants crypto dgram
    diagnostics_channel dns domain events fs http http2 https inspector module net node_modules os
    path perf_hooks process punycode querystring readline repl stream string_decoder sys timers tls
    trace_events tty url util v8 vm wasi worker_threads zlib""".split()
PROCESSORS = {"x86_64": "x64", "aarch64": "arm64"}

FOR_THIS_SYSTEM = "`./${process.platform}-${process.arch}/tenon.node`"


def prepare(project: Project) -> list[str]:
    if project.name.lower() in BUILT_IN:
        raise Misuse(f"'{project.name}' cannot be a package's name: Node has a module of that name")
    folders = [Path(modules, "node-api-headers/include")
               for modules in ("node_modules", *os.environ.get("NODE_PATH", "").split(os.pathsep))]
    if node := shutil.which("node"):
        folders.append(Path(node).resolve().parent.parent / "include/node")
    for folder in folders:
        if (folder / "node_api.h").is_file():
            return [f"-I{folder.resolve()}"]
    raise Refusal("install the headers of Node-API (npm install node-api-headers)")


def semantic(version: str) -> str:
    """npm wants 2.0.0-rc.1 for 2.0rc1."""
    release, *prerelease = re.split("([a-z]+)", version)
    numbers = ".".join([*release.split("."), "0", "0"][:3])
    return f"{numbers}-{'.'.join(prerelease)}" if prerelease else numbers


def manifest(project: Project, systems: list[str]) -> str:
    urls = {label.lower(): url for label, url in project.urls.items()}
    members = {"name": project.name.lower(), "version": semantic(project.version),
               "description": project.description, "license": project.license,
               "contributors": project.authors, "keywords": project.keywords,
               "homepage": urls.get("homepage"), "repository": urls.get("repository"),
               "type": "commonjs", "main": "index.js", "types": "index.d.ts",
               "engines": {"node": ">=20"}, "os": sorted({each.split("-")[0] for each in systems}),
               "cpu": sorted({each.split("-")[1] for each in systems})}
    return json.dumps({key: value for key, value in members.items() if value}, indent=2) + "\n"


def index(plugin: Plugin) -> str:
    """Each name is spelt out, since that is how `import` finds it."""
    names = [each["name"] for part in ("functions", "handles") for each in plugin.report[part]]
    return ("'use strict';\n\n"
            "const { present } = require('./lib/library.js');\n"
            "const library = present(require('./lib/native.js').describePackage());\n\n"
            "exports.Failure = require('./lib/errors.js').Failure;\n"
            + "".join(f"exports[{name}] = library[{name}];\n" for name in map(json.dumps, names)))


def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def fingerprint(plugin: Plugin, tree: Path) -> bytes:
    """Is the same for two systems if they have the same sources, and so can share the scripts."""
    sources = [Path(word) for word in plugin.project.build_arguments
               if re.search(r"\.(r|c|cc|cpp|cxx)$", word) and os.path.isfile(word)]
    files = [*sources, *sorted(tree.glob("lib/*.js")), tree / "index.js", tree / "index.d.ts"]
    return digest(repr([file.read_bytes() for file in files]).encode()).encode()


def keep_other_systems(earlier: Path, tree: Path, system: str) -> None:
    """One tarball serves every system that the same sources have been packaged for."""
    try:
        with tarfile.open(earlier) as archive:
            files = {member.name.removeprefix("package/"): file.read() for member in archive
                     if (file := archive.extractfile(member)) and ".." not in member.name}
    except (FileNotFoundError, EOFError, tarfile.TarError):
        return
    others = {found[1] for name in files
              if (found := re.fullmatch(r"lib/(\w+-\w+)/tenon.node", name))} - {system}
    for other in sorted(others):
        if files.get(f"lib/{other}/sources") != (tree / "lib" / system / "sources").read_bytes():
            print(f"tenon: note: {earlier} no longer serves {other}, since the sources have "
                  "changed: package them for that too", file=sys.stderr)
            continue
        write_files(tree, {name: contents for name, contents in files.items()
                           if name.startswith((f"lib/{other}/", "licenses/"))
                           and not (tree / name).exists()})


def make(plugin: Plugin, flags: list[str], folder: Path) -> None:
    project, tree = plugin.project, plugin.scratch / "npm"
    tarball = f"{project.name}-{project.version}.tgz"
    system = ("win32-x64" if project.is_for_windows else
              f"linux-{PROCESSORS.get(platform.machine(), platform.machine())}")
    shutil.copytree(plugin.runtime.source / "hosts/node/tenon", tree / "lib",
                    ignore=shutil.ignore_patterns("index.*"))
    write_files(tree / "licenses", plugin.link("node", flags, "napi_register_module_v1",
                                               tree / "lib" / system / "tenon.node"))
    loader = (tree / "lib/native.js").read_text().replace("'./tenon.node'", FOR_THIS_SYSTEM)
    write_files(tree, {"lib/native.js": loader.encode(), "index.js": index(plugin).encode(),
                       "index.d.ts": plugin.inspect("--dts").encode()})
    write_files(tree, {f"lib/{system}/sources": fingerprint(plugin, tree)})
    keep_other_systems(project.output / "node" / tarball, tree, system)
    systems = [library.parent.name for library in tree.glob("lib/*/tenon.node")]
    write_files(tree, {"package.json": manifest(project, systems).encode()})
    if project.readme:
        shutil.copy(project.readme, tree / f"README{project.readme.suffix}")
    with tarfile.open(folder / tarball, "w:gz") as archive:
        archive.add(tree, "package", filter=anonymous)
