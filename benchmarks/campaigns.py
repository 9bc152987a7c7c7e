"""Making a campaign and reporting on it, at 4,000 segments and at ten times that.

python -m benchmarks.campaigns --data FOLDER
"""

import argparse
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import xlsxwriter

SYSTEMS = ("google", "microsoft", "bergamot-tiny")
SMALL, LARGE = 4_000, 40_000


@dataclass(frozen=True)
class Run:
    output: str
    wall: float
    cpu: float
    megabytes: float

    def __str__(self):
        return f"{self.wall:7.2f} s wall {self.cpu:7.2f} s CPU {self.megabytes:5.0f} MB"


def run(folder, *arguments):
    environment = os.environ | {"MTJURY_DB": str(folder / "mtjury.db")}
    command = [Path(sys.executable).with_name(arguments[0]), *arguments[1:]]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=errors
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(errors.read())
        return Run(output.read(), wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)


def write_input(data, folder, size):
    """wmt20_en-pl repeated, each line with its number so that no two are alike."""
    files = {"source": data / "source.en.txt", "reference": data / "reference.pl.txt"}
    files |= {name: data / "systems" / f"{name}.pl.txt" for name in SYSTEMS}
    with xlsxwriter.Workbook(folder / "texts.xlsx", {"strings_to_urls": False}) as book:
        sheet = book.add_worksheet()
        for column, (name, file) in enumerate(files.items()):
            lines = file.read_text("utf-8").removesuffix("\n").split("\n")
            lines = [f"{n} {lines[n % len(lines)]}" for n in range(size)]
            sheet.write_column(0, column, [name, *lines])
            (folder / name).write_text("\n".join(lines) + "\n", "utf-8")
    rng, pairs = random.Random(size), list(combinations(SYSTEMS, 2))
    with (folder / "judgments.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["segment", "verifier", "system_a", "system_b", "verdict"])
        for segment in range(1, size + 1):
            pair = rng.choice(pairs)
            for verifier in rng.sample(range(1, 6), 2):
                verdict = rng.choices(["a", "tie", "b"], [4, 3, 3])[0]
                table.writerow([segment, f"Verifier {verifier}", *pair, verdict])


def measure(data, folder, size):
    folder.mkdir()
    write_input(data, folder, size)
    made = run(folder, "mtjury", "new", "news", "texts.xlsx", "--languages=en-pl")
    run(folder, "mtjury", "import", "news", "judgments.csv")
    scored = run(folder, "mtjury", "report", "news", "--json")
    reports = [run(folder, "mtjury", "report", "news", "--json") for _ in range(3)]
    report = sorted(reports, key=lambda one: one.wall)[1]
    found = json.loads(report.output)
    assert found["judgments"] == 2 * size and all(s["metrics"] for s in found["systems"])
    print(f"{size:,} segments, 3 systems, {2 * size:,} judgments")
    print(f"  mtjury new                    {made}")
    print(f"  first report, with metrics    {scored}")
    print(f"  report on stored statistics   {report}", flush=True)
    return made, report


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="the public test sets")
    data = parser.parse_args().data.resolve() / "wmt20_en-pl"
    with tempfile.TemporaryDirectory() as scratch:
        made, report = measure(data, Path(scratch, "small"), SMALL)
        made_large, report_large = measure(data, Path(scratch, "large"), LARGE)
        options = ("-m", "bleu", "chrf", "ter", "--paired-bs", "-f", "text")
        peer = run(Path(scratch, "small"), "sacrebleu", "reference", "-i", *SYSTEMS, *options)
    print(f"sacrebleu on {SMALL:,} segments     {peer}")
    results = [made_large.megabytes < 500]
    for what, over, under, low, high in (
        ("sacrebleu over report", peer, report, 20, float("inf")),
        ("report, ten times the size", report_large, report, 0, 12),
        ("new, ten times the size", made_large, made, 0, 12),
    ):
        results.append(low <= over.wall / under.wall <= high)
        ratios = f"{over.wall / under.wall:.1f} x wall, {over.cpu / under.cpu:.1f} x CPU"
        print(f"{what}: {ratios}; target {low or high} x: {'met' if results[-1] else 'MISSED'}")
    print(f"new, {LARGE:,} segments, under 500 MB: {'met' if results[0] else 'MISSED'}")
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
