#!/usr/bin/env python3
"""Measures how true the timer is on this machine's GPU. It needs ncu and nvcc on the PATH."""

import argparse
import csv
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
Record = dict[str, Any]

# Each of these launches one kernel.
KERNELS = [
    ("scan/reduce", "tuned", {"dtype": "i32", "n": 2**21}),
    ("scan/reduce", "tuned", {"dtype": "i32", "n": 2**24}),
    ("scan/exclusive_sum", "tuned", {"dtype": "i32", "n": 2**22}),
    ("scan/exclusive_sum", "tuned", {"dtype": "i32", "n": 2**25}),
    ("lattice/assign_ud2u", "tuned", {"dims": "16x16x16x32"}),
    ("lattice/assign_ud2u", "tuned", {"dims": "32x32x32x32"}),
]
# The second build's extra rounds add 2% to the whole time, of which some is a fixed cost.
ROUNDS = {"usual": 8000, "slower": 8180}


class Harness:
    """Runs gpuharness in a folder of its own."""

    def __init__(self, program: str, folder: Path) -> None:
        self.program = program
        self.folder = folder

    def call(self, command: str, name: str, benchmarks: list[Record], *options: str) -> Record:
        """Returns the results, which are kept in the folder `name`."""
        config = self.folder / f"{name}.yaml"
        config.write_text(json.dumps({"benchmarks": benchmarks}))
        out = self.folder / name
        words = [self.program, command, str(config), "--device", "cuda", "--out", str(out)]
        ran = subprocess.run([*words, *options], capture_output=True, text=True, check=False)
        if ran.returncode in (0, 1):
            results: Record = json.loads((out / "results.json").read_text())
            if all(case["status"] == "passed" for case in results["cases"]):
                return results
        sys.exit(f"{name} did not pass:\n{ran.stdout}{ran.stderr}")


def microseconds(case: Record) -> float:
    return 1e6 * float(case["timing"]["median_s"])


def kernel_benchmarks() -> list[Record]:
    return [
        {"op": op, "variants": variant, "params": params, "input_sets": []}
        for op, variant, params in KERNELS
    ]


def check_spin(harness: Harness) -> bool:
    spin = {"op": "timer/spin", "params": {"us": 10}}
    case = harness.call("run", "spin", [spin])["cases"][0]
    print(f"A 10 µs spin reads {microseconds(case):.2f} µs with {case['timing']['method']}.")
    return 10 <= microseconds(case) <= 11.2


def nsight_microseconds(folder: Path) -> float:
    lines = (folder / "counters.csv").read_text().splitlines()
    rows = csv.DictReader(line for line in lines if line.startswith('"'))
    times = [row["gpu__time_duration.sum"] for row in rows if row["ID"].isdigit()]
    return sum(float(time.replace(",", "")) for time in times) / 1000


def check_nsight(harness: Harness) -> bool:
    """`gpuharness profile` gives ncu --clock-control none, so both run at the same clocks."""
    cases = harness.call("run", "ours", kernel_benchmarks())["cases"]
    harness.call("profile", "nsight", kernel_benchmarks())
    profiled = {
        json.loads(file.read_text())["cases"][0]["id"]: nsight_microseconds(file.parent)
        for file in (harness.folder / "nsight").glob("*/results.json")
    }
    agreeing = 0
    for case in cases:
        ours, theirs = microseconds(case), profiled[case["id"]]
        agreeing += abs(ours - theirs) <= max(1, 0.05 * theirs)
        print(f"{case['id']:56} {ours:7.2f} µs, and {theirs:7.2f} µs in Nsight Compute")
    print(f"{agreeing} of {len(cases)} agree within 1 µs or 5%.")
    return agreeing == len(cases)


def build_trials(folder: Path) -> None:
    compiler = ["nvcc", "-std=c++20", "-O1", "-arch=native", "--expt-relaxed-constexpr", "-shared"]
    compiler += ["-Xcompiler=-fPIC", "-DGPUHARNESS_CUDA=1", f"-I{ROOT}/harness/sdk"]
    compiler += [f"{ROOT}/scripts/timer_trial.cu"]
    builds = [
        subprocess.Popen([*compiler, f"-DROUNDS={rounds}", "-o", f"{folder}/{name}.so"])
        for name, rounds in ROUNDS.items()
    ]
    if [build.wait() for build in builds] != [0, 0]:
        sys.exit("scripts/timer_trial.cu did not compile.")


def check_regression(harness: Harness) -> bool:
    """Each unchanged run is the next round's baseline. The threshold is half of the change."""
    build_trials(harness.folder)

    def run(build: str, number: int) -> Record:
        options = ["--plugin", f"{harness.folder}/{build}.so"]
        if number > 0:
            options += ["--baseline", f"{harness.folder}/usual{number - 1}", "--threshold", "0.01"]
        return harness.call("run", f"{build}{number}", [{"op": "trial/chain"}], *options)

    run("usual", 0)
    rounds = [{build: run(build, number) for build in ROUNDS} for number in range(1, 11)]
    alarms, medians = {}, {}
    for build in ROUNDS:
        times = [microseconds(each[build]["cases"][0]) for each in rounds]
        alarms[build] = sum(each[build]["comparison"]["failed"] for each in rounds)
        medians[build] = statistics.median(times)
        print(f"{build}: {min(times):.2f} to {max(times):.2f} µs, {alarms[build]} alarms in 10")
    print(f"The second build is {medians['slower'] / medians['usual'] - 1:.2%} slower.")
    return bool(alarms["usual"] == 0 and alarms["slower"] >= 9)


def main() -> int:
    checks = {"spin": check_spin, "nsight": check_nsight, "regression": check_regression}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=str(ROOT / "gpuharness"))
    parser.add_argument("--only", choices=checks, action="append", help="default: all")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        harness = Harness(arguments.program, Path(folder))
        missed = [name for name in arguments.only or checks if not checks[name](harness)]
    print(f"Missed: {', '.join(missed)}." if missed else "Every target was met.")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
