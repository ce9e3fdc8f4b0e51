"""Runs commands, and measures them against one another."""
import os
import resource
import shlex
import statistics
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path


class BenchmarkError(Exception):
    """A command failed, or the contenders did not do the same work."""


@dataclass(frozen=True)
class Command:
    argv: Sequence[str | Path]
    folder: Path
    env: Mapping[str, str] = field(default_factory=dict)
    stdin: Path = Path(os.devnull)

    def plus(self, *arguments: object) -> "Command":
        return Command([*self.argv, *map(str, arguments)], self.folder, self.env, self.stdin)

    def run(self) -> bytes:
        with self.stdin.open("rb") as stdin:
            done = subprocess.run(self.argv, cwd=self.folder, env={**os.environ, **self.env},
                                  stdin=stdin, capture_output=True)
        if done.returncode != 0:
            raise BenchmarkError(f"{shlex.join(map(str, self.argv))} gave {done.returncode}:\n"
                                 + done.stderr.decode(errors="replace"))
        return done.stdout


def check_outputs(outputs: Mapping[str, bytes]) -> None:
    if len(set(outputs.values())) > 1:
        raise BenchmarkError("the outputs differ: "
                             + repr({name: text[-60:] for name, text in outputs.items()}))


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def race(contenders: Mapping[str, Command], rounds: int) -> dict[str, float]:
    """The median CPU seconds of each whole process. They must all print the same.

    Each round runs every contender once, so a busy spell on the machine slows them all alike.
    """
    seconds: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        outputs = {}
        for name, command in contenders.items():
            before = children_cpu_seconds()
            outputs[name] = command.run()
            seconds[name].append(children_cpu_seconds() - before)
        check_outputs(outputs)
    return {name: statistics.median(times) for name, times in seconds.items()}


def race_in_milliseconds(contenders: Mapping[str, Command], rounds: int) -> dict[str, float]:
    return {name: total * 1e3 for name, total in race(contenders, rounds).items()}


def race_for_each_step(contenders: Mapping[str, Command], rounds: int,
                       steps: int) -> dict[str, float]:
    """The same, in nanoseconds for each step of the work."""
    return {name: total / steps * 1e9 for name, total in race(contenders, rounds).items()}


def race_less_starting(drivers: Mapping[str, Command], rounds: int, workload: str, steps: int,
                       *more: object) -> dict[str, float]:
    """The same for drivers that take WORKLOAD STEPS, less the time of a run with no steps."""
    idle, busy = (race({name: each.plus(workload, n, *more) for name, each in drivers.items()},
                       rounds) for n in (0, steps))
    # Noise can outweigh a very short run, and a ratio needs a positive cost.
    return {name: max(busy[name] - idle[name], 1e-6) / steps * 1e9 for name in drivers}


def elapsed(drivers: Mapping[str, Command], rounds: int, steps: int) -> dict[str, float]:
    """The median nanoseconds for each step, of drivers that print how many seconds they took."""
    runs = [{name: float(driver.run()) for name, driver in drivers.items()} for _ in range(rounds)]
    return {name: statistics.median(run[name] for run in runs) / steps * 1e9 for name in drivers}


def race_and_weigh(contenders: Mapping[str, Command],
                   rounds: int) -> tuple[dict[str, float], dict[str, float]]:
    """What race_in_milliseconds() gives, and the peak memory of each one's last run, in megabytes.

    GNU time measures that, since a child of this process would start from Python's own peak.
    """
    reports = {name: each.folder / f"peak of {name}" for name, each in contenders.items()}
    weighed = {name: replace(each, argv=["time", "-f%M", "-o", reports[name], *each.argv])
               for name, each in contenders.items()}
    return (race_in_milliseconds(weighed, rounds),
            {name: int(report.read_text()) / 1024 for name, report in reports.items()})
