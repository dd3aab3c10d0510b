"""Draws docs/speed.svg from the tables of `tools/bench` that docs/benchmarks.md records."""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from itertools import groupby
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"


@dataclass(frozen=True)
class Job:
    title: str
    detail: str
    rival: str
    unit: str
    row: tuple[str, ...]
    """The first cells of its row."""
    columns: tuple[str, str]
    """Skerry's, then the rival's."""


JOBS = (
    Job(
        *("Components of a file", "0.73 GB of text, 2 CPU cores", "pyarrow and SciPy", "s"),
        row=("Arrow's dictionary_encode",),
        columns=("Skerry, s", "Peer, s"),
    ),
    Job(
        *("Components on an H100", "power law, 268M edges", "plain union-find", "ms"),
        row=("rmat:24",),
        columns=("From the edges", "Plain union-find"),
    ),
    Job(
        *("Contact products on an H100", "a million bodies", "cuSPARSE's best", "µs"),
        row=("contacts:1000000",),
        columns=("Skerry", "cuSPARSE's best"),
    ),
    Job(
        *("Stencil product on an H100", "27 points, 160³ rows", "cuSPARSE's best", "µs"),
        row=("stencil:160",),
        columns=("Skerry", "cuSPARSE's best"),
    ),
    Job(
        *("Run lengths on an H100", "1 GiB in runs of 10", "CUB", "ms"),
        row=("0.9",),
        columns=("Skerry's", "CUB's encoding"),
    ),
    Job(
        *("Histogram on an H100", "1 GiB of keys, 2²⁰ bins", "CUB", "ms"),
        row=("32-bit keys, 2^20 bins, uniform",),
        columns=("Skerry", "CUB"),
    ),
)

WIDTH = 760
MARGIN = 16
HEADING_HEIGHT = 42
JOB_HEIGHT = 46
BAR_HEIGHT = 16
BARS_LEFT = 236
LONGEST_BAR = 320
# The chart has a ground of its own, so it reads on a page of either colour.
STYLE = """
text { font: 13px sans-serif; fill: #1f2328 } .minor { fill: #59636e } .bold { font-weight: bold }
.ground { fill: #ffffff; stroke: #d1d9e0 } .skerry { fill: #0969da } .rival { fill: #afb8c1 }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc } .minor { fill: #9198a1 }
  .ground { fill: #0d1117; stroke: #3d444d } .skerry { fill: #4493f8 } .rival { fill: #59636e }
}
"""

Table = list[list[str]]


def tables_in(page: str) -> Iterator[Table]:
    lines = page.replace("`", "").replace("*", "").splitlines()
    for is_table, rows in groupby(lines, lambda line: line.startswith("|")):
        if is_table:
            yield [[cell.strip() for cell in row.strip("|").split("|")] for row in rows]


def times_of(job: Job, page: str) -> list[str]:
    """Skerry's and the rival's, as the page spells them."""
    found = [
        [row[names.index(column)] for column in job.columns]
        for names, *rows in tables_in(page)
        for row in rows
        if set(job.columns) <= set(names) and tuple(row[: len(job.row)]) == job.row
    ]
    if len(found) != 1:
        sys.exit(f"benchmarks.md has {len(found)} rows {job.row} under {job.columns}, not one")
    return found[0]


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" class="{style}">{escape(words, quote=False)}</text>'


def draw_job(job: Job, times: list[str], top: int) -> Iterator[str]:
    longest = max(map(float, times))
    bars = zip(times, ("Skerry", job.rival), ("skerry", "rival"), strict=True)
    captions = ((job.title, "bold"), (job.detail, "minor"))
    for line, (time, name, colour) in enumerate(bars):
        y = top + line * (BAR_HEIGHT + 2)
        baseline = y + BAR_HEIGHT - 3
        length = LONGEST_BAR * float(time) / longest
        caption, style = captions[line]
        yield text(MARGIN, baseline, caption, style)
        yield (
            f'<rect x="{BARS_LEFT}" y="{y}" width="{length:.1f}" height="{BAR_HEIGHT}" '
            f'class="{colour}"/>'
        )
        yield text(BARS_LEFT + length + 6, baseline, f"{time} {job.unit}, {name}", style)


def draw(page: str) -> str:
    height = HEADING_HEIGHT + len(JOBS) * JOB_HEIGHT + 2
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
        f'viewBox="0 0 {WIDTH} {height}">',
        f"<style>{STYLE}</style>",
        f'<rect x="0.5" y="0.5" width="{WIDTH - 1}" height="{height - 1}" rx="6" class="ground"/>',
        text(MARGIN, 26, "Time taken: shorter is better. Each pair has its own scale.", "minor"),
    ]
    for place, job in enumerate(JOBS):
        parts += draw_job(job, times_of(job, page), HEADING_HEIGHT + place * JOB_HEIGHT)
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only fail if the chart is stale")
    check = parser.parse_args().check
    chart = DOCS / "speed.svg"
    drawn = draw((DOCS / "benchmarks.md").read_text(encoding="utf-8"))
    if not check:
        chart.write_text(drawn, encoding="utf-8")
    elif chart.read_text(encoding="utf-8") != drawn:
        sys.exit("docs/speed.svg is stale; run python3 tools/benchmarks/chart.py")


if __name__ == "__main__":
    main()
