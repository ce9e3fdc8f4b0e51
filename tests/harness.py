"""Runs Tenon's commands as a user would: from a scratch folder, with the build on the PATH."""
import importlib
import os
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("TENON_BUILD", SOURCE / "build")).resolve()

# What stands in for a command when the build is unusual: see Commands.cmake.
STAND_INS = BUILD / "tests/commands"
PYTHON = STAND_INS / "python3" if (STAND_INS / "python3").exists() else sys.executable

# A sanitizer's report ends a process with this status, which no test can mistake for a refusal.
SANITIZER_STATUS = 199


def python_host():
    """Imports the package `tenon` from the build."""
    sys.path.insert(0, str(BUILD / "lib/python"))
    return importlib.import_module("tenon")


def conda(environment):
    """The folder of an environment in scripts/conda.txt, for a test that is marked `newest`."""
    assert {"TENON_NEWEST", "TENON_PACKAGES"} & os.environ.keys(), "mark this test `newest`"
    command = SOURCE / "scripts/conda-environment", environment
    return Path(subprocess.check_output(command, text=True).strip())


class Workspace:
    def __init__(self, path):
        self.path = path
        ours = ("OI_", "MAKE", "LD_PRELOAD", "LSAN_")
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(ours)}
        self.env["PATH"] = os.pathsep.join(map(str, [STAND_INS, BUILD / "bin", os.environ["PATH"]]))
        self.env["TENON_CACHE"] = str(path / "cache")  # Never the user's own.

    def write(self, name, content):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def run(self, *argv, stdin="", env=None, timeout=120, **options):
        """Returns the finished process, whatever its status, with its output as text."""
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.path} | options
        if argv[0] == sys.executable:
            argv = (PYTHON, *argv[1:])
        done = subprocess.run(
            [str(word) for word in argv], input=stdin, env=self.env | (env or {}),
            timeout=timeout, encoding="utf-8", errors="surrogateescape", **options)
        assert done.returncode != SANITIZER_STATUS, f"{argv}:\n{done.stderr or done.stdout}"
        return done

    def output(self, *argv, **options):
        """Returns what a command prints. It must succeed."""
        done = self.run(*argv, **options)
        assert done.returncode == 0, f"{argv} gave {done.returncode}:\n{done.stdout}{done.stderr}"
        return done.stdout

    def complaint(self, *argv, **options):
        """Returns a command's standard error. It must fail, and not by a signal."""
        done = self.run(*argv, **options)
        assert 0 < done.returncode < 126, f"{argv} gave {done.returncode}:\n{done.stderr}"
        return done.stderr

    def plugin(self, source, *flags, name="lib"):
        """Builds RTL text into a plugin, and returns its path."""
        self.write(f"{name}.r", source)
        self.output("tenon", "build", f"{name}.r", "-o", f"{name}.so", *flags)
        return self.path / f"{name}.so"

    def icon(self, source, *args, **options):
        """Runs Object Icon text, and returns the finished process."""
        self.write("prog.icn", source)
        return self.run("tenon", "run", "prog.icn", *args, **options)
