"""How long `mtjury --help` takes, against importing click and nothing else.

python -m benchmarks.startup
"""

import argparse
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

TARGET = 3
COMMANDS = {
    "import click": [sys.executable, "-c", "import click"],
    "mtjury --help": [Path(sys.executable).with_name("mtjury"), "--help"],
}


def cpu_of_children():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def timed(command):
    cpu, wall = cpu_of_children(), time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - wall, cpu_of_children() - cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=30)
    # In turns, so that both meet the same load on the machine.
    rounds = [[*map(timed, COMMANDS.values())] for _ in range(parser.parse_args().runs)]
    medians = [[*map(median, zip(*runs, strict=True))] for runs in zip(*rounds, strict=True)]
    for name, (wall, cpu) in zip(COMMANDS, medians, strict=True):
        print(f"{name:15}{wall * 1000:6.1f} ms wall {cpu * 1000:6.1f} ms CPU")
    wall, cpu = (ours / peer for peer, ours in zip(*medians, strict=True))
    outcome = "met" if wall <= TARGET else "MISSED"
    print(f"{'ratio':15}{wall:6.2f} x       {cpu:6.2f} x       at most {TARGET} x: {outcome}")
    sys.exit(wall > TARGET)


if __name__ == "__main__":
    main()
