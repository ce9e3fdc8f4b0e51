"""Puts the figures of a run into the manual."""
from collections.abc import Sequence

from bench.chart import chart
from bench.setup import SOURCES
from bench.table import Table, losses, summary

PAGE = SOURCES.parent / "docs/performance.md"
BEGIN, END = "<!-- bench/run --publish writes from here -->", "<!-- to here -->"


def publish(tables: Sequence[Table]) -> None:
    picture = PAGE.with_suffix(".svg")
    picture.write_text(chart([table for table in tables if table.charted]))
    figures = (f"### {summary(tables)}\n![Bar charts of the main tables]({picture.name})\n\n"
               f"### {losses(tables)}\n")
    page = PAGE.read_text()
    PAGE.write_text(f"{page[:page.index(BEGIN)]}{BEGIN}\n\n{figures}{page[page.index(END):]}")
