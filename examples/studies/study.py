"""What the studies share: their command line, the cores, and writing tables and plots."""
import argparse
import csv
import os
import statistics
import sys
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

# Unless Python has the package, it comes from this checkout's build or from this installation.
ROOT = Path(__file__).resolve().parents[2]
sys.path += map(str, [ROOT / "build/lib/python", *ROOT.glob("../../lib*/python3*/*-packages")])
import weft as weft  # noqa: E402

Row = dict[str, Any]
Case = TypeVar("Case")
Result = TypeVar("Result")

# Student's t for a two-sided 95% interval, by the number of samples.
STUDENT = {2: 12.706, 3: 4.303, 4: 3.182, 5: 2.776}


class Failure(Exception):
    """A tool is missing, or a run has failed. The message says which."""


def margin(samples: Sequence[float]) -> float:
    """Half the width of the 95% confidence interval of the mean of independent samples."""
    return float(STUDENT[len(samples)] * statistics.stdev(samples) / len(samples) ** 0.5)


def simulate(network: str, **options: Any) -> Row:
    """A run that is refused, or that deadlocks, ends the study. `Study.each` fills the cores."""
    result = weft.simulate(network, threads=1, **options)
    if not result.answer:
        raise Failure(f"{network} with {options}:\n{result}")
    return result


def cell(value: object) -> str:
    """A measurement keeps four significant digits, or all those before the point."""
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return "" if value is None else str(value)


@dataclass
class Study:
    """One run of a study. Its folder gets the tables and the plots."""
    folder: Path
    small: bool
    jobs: int

    def each(self, measure: Callable[[Case], Result], cases: Iterable[Case]) -> list[Result]:
        """Measures the cases side by side, and returns the results in their order."""
        with ThreadPoolExecutor(self.jobs) as pool:
            try:
                return list(pool.map(measure, cases))
            except BaseException:
                weft.interrupt()
                raise

    def table(self, name: str, rows: Sequence[Row]) -> None:
        path = self.folder / f"{name}.csv"
        with path.open("w", encoding="utf-8", newline="") as stream:
            writer = csv.DictWriter(stream, list(rows[0]), lineterminator="\n")
            writer.writeheader()
            writer.writerows({key: cell(value) for key, value in row.items()} for row in rows)
        print(path, flush=True)

    def plot(self, name: str, table: str, **options: Any) -> None:
        path = self.folder / f"{name}.svg"
        weft.plot(self.folder / f"{table}.csv", output=path, **options)
        print(path, flush=True)


def main(description: str, conduct: Callable[[Study], None]) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="where to write the tables and plots")
    parser.add_argument("--small", action="store_true", help="small networks and short runs")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1, metavar="N",
                        help="cases to run at once (default: one for each core)")
    arguments = parser.parse_args()
    if arguments.jobs < 1:
        parser.error("--jobs must be at least 1")
    print(f"Measuring with {Path(weft.__file__).parent}", flush=True)
    try:
        arguments.folder.mkdir(parents=True, exist_ok=True)
        conduct(Study(arguments.folder, arguments.small, arguments.jobs))
    except (Failure, weft.Error, OSError) as failure:
        sys.exit(f"{parser.prog}: {failure}")
    except KeyboardInterrupt:
        sys.exit(130)
