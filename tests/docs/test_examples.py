"""Runs the examples in the README and the manual.

A fence opened with `file=NAME` is saved under that name. In a `console` fence, each `$ ` line is
run, and must print the lines below it, where `...` stands for any text. A page's fences share one
folder, in which `build` is the build under test. `tested=FILE` names another test that runs one.
"""
import re

import pytest
from fences import FENCE, run_examples
from harness import BUILD, SOURCE

PAGES = sorted([*SOURCE.glob("*.md"), *SOURCE.glob("docs/*.md"), *SOURCE.glob("plugins/*/*.md")])


def named(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(SOURCE)))


MARKS = {
    "node.md": pytest.mark.node,
    "cxx.md": pytest.mark.unsanitized("it can throw only if the process began with libstdc++"),
    "tutorial.md": pytest.mark.unsanitized("it makes a memory error, and runs Valgrind"),
}


@named([pytest.param(page, marks=MARKS.get(page.name, []))
        for page in PAGES if "```console" in page.read_text()])
def test_examples_print_what_the_page_shows(page, work):
    (work.path / "build").symlink_to(BUILD)
    run_examples(page, work, "console")


@named(PAGES)
def test_every_example_is_run(page):
    for fence in FENCE.finditer(page.read_text()):
        if elsewhere := re.search(r"\btested=(\S+)", fence["info"]):
            assert (SOURCE / elsewhere[1]).is_file()
        else:
            assert fence["info"] in ("", "text", "console") or "file=" in fence["info"], fence[0]


def prose_of(page):
    return FENCE.sub("", page.read_text())


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def links_of(page):
    prose = re.sub(r"`[^`\n]*`", "", prose_of(page))
    return [(page.parent / (file or page.name), anchor)
            for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose)]


@named(PAGES)
def test_links_lead_to_files_and_their_headings(page):
    assert [(file, anchor) for file, anchor in links_of(page)
            if not file.exists() or anchor and anchor not in anchors_of(file)] == []


def test_the_readme_links_to_every_page():
    assert set(SOURCE.glob("docs/*.md")) <= {file for file, _ in links_of(SOURCE / "README.md")}
