#!/usr/bin/env python3
"""Runs every subject on every load, in turns, and prints a table of medians. Each one's last picture is saved.
Bevy first tries its options on each load, and keeps those that make it faster.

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

SUBJECTS = ["glow", "wgpu", "three-d", "bevy", "diptych gl", "diptych wgpu"]
LOADS = ["draws", "instances", "moving", "skinned", "one"]
BEVY_OPTIONS = [["gpucull", "direct"], ["single", "serial", "single serial"]]
# The bare loop's CPU time does not depend on its instances, so it shows what a long wait for the device does by itself.
SCALING = [(subject, load) for subject in ["wgpu", "diptych wgpu", "diptych wgpu awake"] for load in ["instances", "million"]]


def run(binaries: Path, out: Path, case: tuple[str, str], cache: Path, frames: int | None = None) -> dict[str, float]:
    name, *words = case[0].split()
    cache.mkdir(exist_ok=True)
    env = dict(os.environ, __GL_SHADER_DISK_CACHE_PATH=str(cache), MESA_SHADER_CACHE_DIR=str(cache))
    if frames is not None:
        env.update(PEERS_WARMUP="4", PEERS_FRAMES=str(frames))
    env["PEERS_T0"] = str(time.time_ns())
    command = [str(binaries / f"peer-{name}"), case[1], *words]
    result: dict[str, float] = json.loads(subprocess.run(command, cwd=out, env=env, stdout=subprocess.PIPE, check=True).stdout)
    return result


def best_bevy(binaries: Path, load: str, scratch: Path) -> str:
    def frame_ms(subject: str) -> float:
        return run(binaries, scratch, (subject, load), scratch / "bevy", int(os.environ.get("PEERS_FRAMES", 300)) // 5 + 1)["frame_ms"]

    best = (frame_ms("bevy"), "bevy")
    for options in BEVY_OPTIONS:
        best = min(best, *((frame_ms(f"{best[1]} {own}"), f"{best[1]} {own}") for own in options))
    return best[1]


def main(folder: str, out: str, rounds: str = "3") -> None:
    Path(out).mkdir(parents=True, exist_ok=True)
    binaries = Path(folder).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        cases = [(best_bevy(binaries, load, Path(scratch)) if own == "bevy" else own, load) for load in LOADS for own in SUBJECTS]
        # What is best for a frame need not be for a start.
        cases += [("bevy", load) for load in LOADS]
        results: dict[tuple[str, str], list[dict[str, float]]] = {case: [] for case in cases + SCALING}
        # The first round finds each case's shader cache empty, and gives only its start.
        for frames in [1] + [None] * int(rounds):
            for index, (case, own) in enumerate(results.items()):
                own.append(run(binaries, Path(out), case, Path(scratch, str(index)), frames))
                print(json.dumps(own[-1]), file=sys.stderr)
    print(f"{'load':10}{'subject':36}{'frame ms':>10}{'submit ms':>10}{'start ms':>10}{'cold':>10}{'pixels':>10}")
    for (subject, load), (cold, *warm) in results.items():
        frame, submit, start = (statistics.median(own[key] for own in warm) for key in ["frame_ms", "submit_ms", "first_ms"])
        # While it renders on a thread of its own, Bevy's time to submit includes waiting for the next frame.
        submit = float("nan") if subject.startswith("bevy") and "serial" not in subject else submit
        print(f"{load:10}{subject:36}{frame:10.2f}{submit:10.2f}{start:10.0f}{cold['first_ms']:10}{warm[0]['last_lit']:10}")


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
