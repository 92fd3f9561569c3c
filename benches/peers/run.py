#!/usr/bin/env python3
"""Runs every subject on every load, in turns, and prints a table of medians. Each one's last picture is saved.

usage: run.py BINARIES OUT [ROUNDS]. PEERS_WARMUP and PEERS_FRAMES set the frames of a run, 60 and 300 by default.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SUBJECTS = ["glow", "wgpu", "three-d", "diptych gl", "diptych wgpu"]
LOADS = ["draws", "instances", "moving", "one"]
CASES = [(subject, load) for load in LOADS for subject in SUBJECTS]
CASES += [("diptych wgpu awake", load) for load in ["instances", "million"]]


def run(binaries: Path, out: Path, case: tuple[str, str], cache: Path, is_cold: bool) -> dict[str, float]:
    name, *words = case[0].split()
    cache.mkdir(exist_ok=True)
    env = dict(os.environ, __GL_SHADER_DISK_CACHE_PATH=str(cache), MESA_SHADER_CACHE_DIR=str(cache))
    if is_cold:
        env.update(PEERS_WARMUP="3", PEERS_FRAMES="1")
    env["PEERS_T0"] = str(time.time_ns())
    command = [str(binaries / f"peer-{name}"), case[1], *words]
    result: dict[str, float] = json.loads(subprocess.run(command, cwd=out, env=env, stdout=subprocess.PIPE, check=True).stdout)
    return result


def main(binaries: str, out: str, rounds: str = "3") -> None:
    Path(out).mkdir(parents=True, exist_ok=True)
    results: dict[tuple[str, str], list[dict[str, float]]] = {case: [] for case in CASES}
    with tempfile.TemporaryDirectory() as caches:
        # The first round finds each case's shader cache empty, and gives only its start.
        for turn in range(int(rounds) + 1):
            for index, case in enumerate(CASES):
                results[case].append(run(Path(binaries).resolve(), Path(out), case, Path(caches, str(index)), turn == 0))
    print(f"{'load':10}{'subject':20}{'frame ms':>10}{'submit ms':>10}{'start ms':>10}{'cold':>10}{'pixels':>10}")
    for (subject, load), (cold, *warm) in results.items():
        frame, submit, start = (statistics.median(own[key] for own in warm) for key in ["frame_ms", "submit_ms", "first_ms"])
        print(f"{load:10}{subject:20}{frame:10.2f}{submit:10.2f}{start:10.0f}{cold['first_ms']:10}{warm[0]['last_lit']:10}")


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
