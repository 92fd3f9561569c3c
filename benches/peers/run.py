#!/usr/bin/env python3
"""Runs every subject on every load, in turns, and prints a table of medians. Each one's last picture is saved.
Bevy and the bare wgpu loop first try their options on each load, and keep those that make them faster.

usage: run.py BINARIES OUT [ROUNDS]. PEERS_WARMUP and PEERS_FRAMES set the frames of a run, 60 and 300 by default.
A run that fails, or takes more than five minutes, leaves its row out and makes the exit status 1.
"""

import json
import math
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

# A subject with its words, and a load.
Case = tuple[str, str]
Result = dict[str, Any]

SUBJECTS = ["glow", "wgpu", "three-d", "bevy", "diptych gl", "diptych wgpu"]
LOADS = ["draws", "instances", "moving", "skinned", "one"]
BEVY_OPTIONS = [["gpucull", "direct"], ["single", "serial", "single serial"]]
# The bare loop's CPU time does not depend on its instances, so it shows what a long wait for the device does by itself.
SCALING = [(subject, load) for subject in ["wgpu", "diptych wgpu", "diptych wgpu awake"] for load in ["instances", "million"]]
TIMEOUT_SECONDS = 300


def run(binaries: Path, out: Path, case: Case, cache: Path, frames: int | None = None) -> Result | None:
    name, *words = case[0].split()
    cache.mkdir(exist_ok=True)
    env = dict(os.environ, __GL_SHADER_DISK_CACHE_PATH=str(cache), MESA_SHADER_CACHE_DIR=str(cache))
    if frames is not None:
        env.update(PEERS_WARMUP=str(max(frames // 2, 4)), PEERS_FRAMES=str(frames))
    env["PEERS_T0"] = str(time.time_ns())
    command = [str(binaries / f"peer-{name}"), case[1], *words]
    try:
        done = subprocess.run(command, cwd=out, env=env, stdout=subprocess.PIPE, check=True, timeout=TIMEOUT_SECONDS)
    except (OSError, subprocess.SubprocessError) as error:
        print(error, file=sys.stderr)
        return None
    result: Result = json.loads(done.stdout)
    return result


def at_its_best(binaries: Path, subject: str, load: str, scratch: Path) -> str:
    def timed(words: str) -> tuple[float, str]:
        result = run(binaries, scratch, (words, load), scratch / "trials", int(os.environ.get("PEERS_FRAMES", 300)) // 3 + 1)
        return (result["frame_ms"] if result else math.inf, words)

    has_instances = load in ["instances", "moving"]
    choices = BEVY_OPTIONS if subject == "bevy" else [["stored"]] if subject == "wgpu" and has_instances else []
    best = timed(subject) if choices else (0.0, subject)
    for options in choices:
        best = min(best, *(timed(f"{best[1]} {own}") for own in options))
    return best[1]


def row(case: Case, cold: Result, *warm: Result) -> str:
    subject, load = case
    frame, submit, cpu, start = (statistics.median(own[key] for own in warm) for key in ["frame_ms", "submit_ms", "cpu_mean_ms", "first_ms"])
    # While it renders on a thread of its own, Bevy's time to submit includes waiting for the next frame.
    submit = math.nan if subject.startswith("bevy") and "serial" not in subject else submit
    return f"{load:10}{subject:30}{frame:10.2f}{submit:10.2f}{cpu:10.2f}{start:10.0f}{cold['first_ms']:10}{warm[0]['last_lit']:10}  {cold['gpu']}"


def main(folder: str, out: str, rounds: str = "3") -> int:
    Path(out).mkdir(parents=True, exist_ok=True)
    binaries = Path(folder).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        cases = [(at_its_best(binaries, own, load, Path(scratch)), load) for load in LOADS for own in SUBJECTS]
        # What is best for a frame need not be for a start.
        cases += [("bevy", load) for load in LOADS]
        results: dict[Case, list[Result]] = {case: [] for case in cases + SCALING}
        count = len(results)
        # The first round finds each case's shader cache empty, and gives only its start.
        for frames in [1] + [None] * int(rounds):
            for case in list(results):
                if result := run(binaries, Path(out), case, Path(scratch, " ".join(case)), frames):
                    results[case].append(result)
                    print(json.dumps(result), file=sys.stderr)
                else:
                    del results[case]
    print(f"{'load':10}{'subject':30}{'frame ms':>10}{'submit ms':>10}{'CPU ms':>10}{'start ms':>10}{'cold':>10}{'pixels':>10}  device")
    for case, own in results.items():
        print(row(case, *own))
    return int(len(results) < count)


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    sys.exit(main(*sys.argv[1:]))
