"""Runs the fenced examples of a page, as tests/docs/test_examples.py describes."""
import re
import subprocess

from harness import PYTHON

FENCE = re.compile(r"^```(?P<info>[^\n]*)\n(?P<body>.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (?P<line>(?:.*\\\n)*.*)\n(?P<output>(?:(?!\$ ).*\n)*)", re.MULTILINE)


def run_examples(page, work, language):
    for fence in FENCE.finditer(page.read_text()):
        if saved := re.search(r"\bfile=(\S+)", fence["info"]):
            work.write(saved[1], fence["body"])
        elif fence["info"].partition(" ")[0] == language:
            for command in COMMAND.finditer(fence["body"]):
                line = command["line"].replace("/usr/bin/python3", str(PYTHON))
                printed = work.run("bash", "-c", line, stderr=subprocess.STDOUT).stdout
                pattern = ".*".join(map(re.escape, command["output"].split("...")))
                if not re.fullmatch(pattern, printed, re.DOTALL):
                    assert printed == command["output"], command["line"]
