"""Puts the figures of a run into the manual."""
from collections.abc import Sequence

from bench.chart import chart
from bench.setup import SOURCES
from bench.table import Table, abridged, summary

PAGE = SOURCES.parent / "docs/performance.md"
BEGIN, END = "<!-- bench/run --publish writes from here -->", "<!-- to here -->"


def publish(tables: Sequence[Table]) -> None:
    picture = PAGE.with_suffix(".svg")
    picture.write_text(chart([table for table in tables if table.charted]))
    sections = [summary(tables), f"![Bar charts of the next two tables]({picture.name})\n",
                *(str(abridged(table)) for table in tables)]
    page = PAGE.read_text()
    PAGE.write_text(page[:page.index(BEGIN)] + f"{BEGIN}\n\n"
                    + "".join(f"### {part}\n" if not part.startswith("!") else f"{part}\n"
                              for part in sections) + page[page.index(END):])
