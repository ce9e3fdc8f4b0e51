"""`tenon package` as an author meets it: projects, mistakes and the manual's page."""
import shutil
import subprocess
import sys
import zipfile

import pytest
from fences import run_examples
from harness import SOURCE, conda

ONE = "function one() returns int parallel body { return 1; } end"
NAMED = "--name", "one", "--version", "1"


def test_the_page_takes_an_author_to_files_that_are_ready(work):
    run_examples(SOURCE / "docs/packaging.md", work, "shell")


def test_a_new_project_passes_each_test_in_its_readme(work):
    work.output(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
    work.write("venv/bin/pip", '#!/bin/sh\nexec python3 -m pip "$@" --no-index\n').chmod(0o755)
    work.env["PATH"] = f"{work.path}/venv/bin:{work.env['PATH']}"
    work.env["PATH"] += f":{conda('node')}/bin:{conda('duckdb')}/bin"
    work.env["DUCKDB_HEADERS"] = subprocess.check_output(SOURCE / "scripts/duckdb-headers",
                                                         text=True).strip()
    (work.path / "my things").mkdir()
    work.output("tenon", "new", "my things/dove-tail", "--for=python,lua,sqlite,node,duckdb")
    work.path /= "my things/dove-tail"
    work.output("tenon", "build", "dove-tail.r", "-o", "dove_tail.so")  # Python must not find it.
    commands = [line for line in (work.path / "README.md").read_text().splitlines() if "&&" in line]
    assert len(commands) == 5
    for command in commands:
        assert work.output("bash", "-c", command).endswith("\nok\n")


@pytest.mark.parametrize("options, complaint", [
    ("--name 2nd", "cannot be a package's name"), ("--name a;b", "cannot be a package's name"),
    ("--name ../a", "cannot be a package's name"), ("--name é", "cannot be a package's name"),
    ("--name json", "`import json` would not find it"), ("--name utf8", "Lua has a module"),
    ("--version 1.x", "cannot be a version"), ("--version 01", "cannot be a version"),
    ("--for python,perl", "unknown host 'perl'"), ("--readme absent", "no file absent"),
    ("--sysroot .", "is not a sysroot"), ("-o one.r/dist", "one.r is not a folder"),
    ("--target mac", "unknown target 'mac'")])
def test_a_mistake_is_refused_before_anything_is_built(work, options, complaint):
    work.write("one.r", "not RTL")
    done = work.run("tenon", "package", "one.r", *NAMED, *options.split())
    assert done.returncode == 2 and complaint in done.stderr and done.stderr.count("\n") == 1
    assert not (work.path / "dist").exists()


@pytest.mark.parametrize("text, complaint", [
    ("[tool.tenon", "pyproject.toml: Expected"), ("[tool.tenon]\nsource = []", "no setting"),
    ("[tool.tenon]\nsources = 'a.r'", "'sources' must be a list of strings")])
def test_a_bad_project_file_is_named(work, text, complaint):
    work.write("pyproject.toml", text)
    assert complaint in work.complaint("tenon", "package", *NAMED)


def test_a_project_file_may_have_a_bom_and_crlf(work):
    work.write("my source.r", ONE)
    work.write("README.md", "\ufeffé\r\n")
    work.write("pyproject.toml", '\ufeff[project]\r\nname = "one"\r\nversion = "2.0rc1"\r\n'
               'readme = {file = "README.md"}\r\nlicense = {text = "MIT"}\r\n'
               'authors = [{name = "A", email = "a@example.org"}]\r\n'
               'license-files = ["*/LICENSE"]\r\n[tool.tenon]\r\nsources = ["my source.r"]\r\n')
    for folder in "one", "the other":
        work.write(f"{folder}/LICENSE", folder)
    work.write("one.so", "")
    done = work.run("tenon", "package", "--for", "python", "--local", "-o", "my dist",
                    env={"TMPDIR": work.path / "the other"})
    assert done.returncode == 0 and "`import one` finds one.so" in done.stderr, done.stderr
    with zipfile.ZipFile(work.path / done.stdout.strip()) as wheel:
        metadata = wheel.read("one-2.0rc1.dist-info/METADATA").decode()
    assert metadata.endswith("markdown\n\né\n") and metadata.count("License-File") == 3
    assert "License: MIT\nAuthor-email: A <a@example.org>\n" in metadata


def test_a_missing_tool_is_named(work):
    work.write("one.r", ONE)
    work.env["PATH"] = work.env["PATH"].replace("/tools:", "/absent:")
    assert "pipx install auditwheel" in work.complaint("tenon", "package", "one.r", *NAMED)


def test_a_failed_run_leaves_the_old_files(work):
    def files():
        return {file: file.read_bytes() for file in work.path.glob("dist/**/*") if file.is_file()}

    command = "tenon", "package", "one.r", *NAMED, "--for", "sqlite,lua"
    work.write("one.r", ONE)
    work.output(*command)
    old = files()
    work.write("one.r", ONE.replace("return 1", "return 2"))
    work.write("broken/luarocks", "#!/bin/sh\nexit 1\n").chmod(0o755)
    assert "luarocks failed" in work.complaint(
        *command, env={"PATH": f"{work.path}/broken:{work.env['PATH']}"})
    work.write("one.r", "function one( end")
    assert "one.r:1:" in work.complaint(*command)
    assert files() == old


def test_an_authors_own_libraries_travel_only_with_their_licences(work):
    work.write("lib/inner.c", "int inner(void) { return 42; }")
    work.write("lib/outer.c", "int inner(void); int outer(void) { return inner(); }")
    work.output("cc", "-shared", "-fPIC", "lib/inner.c", "-o", "lib/libinner.so")
    work.output("cc", "-shared", "-fPIC", "lib/outer.c", "-Llib", "-linner", "-olib/libouter.so")
    work.write("glue.c", "#include <imported.h>\nint outer(void);\n"
               "int glue(void) { return outer() + (imported->abi == TENON_ABI); }")
    work.write("one.r", "int glue(void); function one() body { return C_integer glue(); } end")
    work.write("terms", "Terms")
    command = ("tenon", "package", "one.r", "glue.c", "-Llib", "-louter", *NAMED, "--for", "sqlite",
               "--library-license", "libouter=terms")
    assert "--library-license libinner=FILE" in work.complaint(*command)
    work.output(*command, "--library-license", "libinner=terms")
    shutil.rmtree(work.path / "lib")
    assert work.output("sqlite3", ":memory:", ".load dist/sqlite/one", "SELECT one()") == "43\n"
    work.write("one.r", ONE)
    work.output("tenon", "package", "one.r", *NAMED, "--for", "sqlite")
    assert [*work.path.glob("dist/sqlite/one_libs/*")] == []
