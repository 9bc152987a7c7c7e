"""How much faster `mtjury score` is than sacrebleu's command, on sentences and on paragraphs.

python -m benchmarks.score --data FOLDER
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path

TARGETS = {"wmt20_en-pl": 3, "wmt23_en-de": 8}


def timed(*arguments):
    """A Python command's output, its wall time, and its CPU time with that of its workers."""
    before, started = os.times(), time.perf_counter()
    run = subprocess.run([sys.executable, "-m", *map(str, arguments)], capture_output=True)
    wall, after = time.perf_counter() - started, os.times()
    if run.returncode:
        sys.exit(run.stderr.decode())
    cpu = sum(after[2:4]) - sum(before[2:4])
    return run.stdout.decode(), wall, cpu


def compare(folder, target):
    reference = next(folder.glob("reference.*"))
    systems = sorted(folder.glob("systems/*"))
    ours, wall, cpu = timed("bot.cli.main", "score", "--json", "--reference", reference, *systems)
    options = ["-m", "bleu", "chrf", "ter", "--paired-bs", "-f", "text", "-w", "6"]
    theirs, peer_wall, peer_cpu = timed("sacrebleu", reference, "-i", *systems, *options)
    for system in json.loads(ours)["systems"]:
        row = next(line for line in theirs.splitlines() if system["name"] in line)
        for metric in ("BLEU", "chrF", "TER"):
            if f"{system['metrics'][metric]:.6f}" not in row:
                sys.exit(f"{metric} of {system['name']} differs from sacrebleu's: {row}")
    ratio = peer_wall / wall
    print(f"{folder.name}: {len(systems)} systems, equal scores")
    print(f"  sacrebleu  {peer_wall:7.2f} s wall  {peer_cpu:7.2f} s CPU")
    print(f"  mtjury     {wall:7.2f} s wall  {cpu:7.2f} s CPU")
    print(
        f"  faster by  {ratio:7.1f} x       {peer_cpu / cpu:7.1f} x      target {target} x",
        end=": ",
    )
    print("met" if ratio >= target else "MISSED", flush=True)
    return ratio >= target


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="the public test sets")
    parser.add_argument("--only", choices=TARGETS, help="run one of the two sets")
    arguments = parser.parse_args()
    names = [arguments.only] if arguments.only else TARGETS
    met = [compare(arguments.data / name, TARGETS[name]) for name in names]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
