"""Workspaces whose commands are the Windows build's, run under Wine.

Tests that are written for Linux work in them: a name that ends in .so ends in .dll instead. Most
are run by Linux's Python, with the scripts in commands/ first on the PATH. Those that load a host
into their own process are run by Windows' Python: see test_hosts_on_windows.py.
"""
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import harness

WINDOWS_BUILD = Path(os.environ["TENON_WINDOWS_BUILD"]).resolve()
WINDOWS_HOSTS = Path(os.environ["TENON_WINDOWS_HOSTS"])
COMMANDS = Path(__file__).parent / "commands"
COMPILER = "x86_64-w64-mingw32-gcc"


def for_windows(text):
    return re.sub(r"\.so\b", ".dll", text)


def windows_path(path):
    """Wine shows the whole file system as drive Z."""
    return "Z:" + str(path).replace("/", "\\")


def linux_path(word):
    return word.as_posix().removeprefix("Z:") if isinstance(word, Path) else word


class WithDlls(harness.Workspace):
    def write(self, name, content):
        return super().write(name, for_windows(content) if isinstance(content, str) else content)

    def run(self, name, *words, **options):
        return super().run(name, *(for_windows(str(word)) for word in words), **options)

    def plugin(self, source, *flags, name="lib"):
        return super().plugin(source, *flags, name=name).with_suffix(".dll")


class OnLinux(WithDlls):
    def __init__(self, path):
        super().__init__(path)
        self.env["PATH"] = f"{COMMANDS}:{os.environ['PATH']}"
        self.env["TENON_NATIVE_BUILD"] = str(harness.BUILD)

    def run(self, name, *words, **options):
        program = Path(options.get("cwd", self.path)) / (str(name).removesuffix(".exe") + ".exe")
        start = ["wine", program] if "/" in str(name) and program.exists() else [name]
        return super().run(*start, *words, **options)


class InWine(WithDlls):
    def run(self, *argv, **options):
        if argv[:2] == ("tenon", "build"):
            return self.run_on_linux(COMMANDS / "tenon", *argv[1:])
        done = super().run(*argv, **options)
        done.stdout = done.stdout.replace("\r\n", "\n")
        return done

    def run_on_linux(self, *argv):
        """Wine can start a Linux program, but can neither wait for it nor give it a pipe."""
        import _winapi
        folder = Path(tempfile.mkdtemp(dir=self.path.parent))
        script = '"$@" >"$0/out" 2>"$0/err"; echo $? >"$0/soon"; mv "$0/soon" "$0/status"'
        words = [for_windows(linux_path(word)) for word in ("sh", "-c", script, folder, *argv)]
        _winapi.CreateProcess(windows_path("/bin/sh"), subprocess.list2cmdline(words), None, None,
                              False, 0, None, str(self.path), subprocess.STARTUPINFO())
        while not (folder / "status").exists():
            time.sleep(0.02)
        status, out, err = ((folder / name).read_text() for name in ("status", "out", "err"))
        return subprocess.CompletedProcess(argv, int(status), out, err)


Workspace = InWine if sys.platform == "win32" else OnLinux
