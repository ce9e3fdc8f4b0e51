"""Holds a suite's figures, and lays them out in Markdown."""
import statistics
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

MOST_ROWS, FLOOR, LEVEL = 20, 2, 0.95


def markdown(rows: Mapping[str, Mapping[str, str]]) -> str:
    names = dict.fromkeys(name for row in rows.values() for name in row)
    columns = sorted(names, key=lambda name: name == "Ratio")
    lines = [["", *columns]]
    lines += [[label, *(row.get(name, "") for name in columns)] for label, row in rows.items()]
    widths = [max(3, *map(len, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    return "".join(f"| {label.ljust(widths[0])} | "
                   f"{' | '.join(map(str.rjust, cells, widths[1:]))} |\n"
                   for label, *cells in lines)


@dataclass
class Table:
    title: str
    headline: str = ""  # Its name in the summary, if it belongs there.
    charted: bool = False
    costs: dict[str, Mapping[str, float]] = field(default_factory=dict)
    ratios: dict[str, float] = field(default_factory=dict)

    def add(self, row: str, costs: Mapping[str, float], ours: Sequence[str] = ("Tenon",),
            peers: Sequence[str] = ("Object Icon",)) -> None:
        """Adds a row of costs, with how many times over the best peer costs the worst of ours."""
        self.costs[row] = costs
        if present := [costs[name] for name in peers if name in costs]:
            self.ratios[row] = min(present) / max(costs[name] for name in ours)

    def cells(self, row: str) -> dict[str, str]:
        cells = {name: f"{cost:.1f}" if cost >= 1 else f"{cost:.2f}"
                 for name, cost in self.costs[row].items()}
        return cells | ({"Ratio": f"{self.ratios[row]:.2f}x"} if row in self.ratios else {})

    def __str__(self) -> str:
        return f"{self.title}\n\n{markdown({row: self.cells(row) for row in self.costs})}"


def abridged(table: Table) -> Table:
    """Of a long table, only the rows that fall short."""
    if len(table.costs) <= MOST_ROWS:
        return table
    short = {row: table.costs[row] for row, ratio in table.ratios.items() if ratio < FLOOR}
    return replace(table, costs=short,
                   title=f"{table.title}. Of {len(table.costs)} rows, those under {FLOOR}x")


def summary(tables: Iterable[Table]) -> str:
    rows = {table.headline: {"Geometric mean": f"{statistics.geometric_mean(ratios):.1f}x",
                             "Lowest": f"{min(ratios):.1f}x", "Highest": f"{max(ratios):.1f}x"}
            for table in tables if table.headline and (ratios := table.ratios.values())}
    return f"Summary: the best peer's cost over Tenon's\n\n{markdown(rows)}" if rows else ""


def losses(tables: Iterable[Table]) -> str:
    """The rows in which Tenon is behind, with a line for each table."""
    lines = []
    for table in tables:
        lost = [f"{row} {ratio:.2f}x" for row, ratio in table.ratios.items() if ratio < LEVEL]
        if lost:
            lines.append(f"- **{table.headline or table.title.split(':')[0]}:** {'; '.join(lost)}")
    return f"Rows under {LEVEL}x\n\n" + "".join(f"{line}\n" for line in lines)
