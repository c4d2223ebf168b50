#!/usr/bin/env python3
"""Measure full-screen X11 programs side by side, from outside: frame rate, CPU, memory.

    tools/with-monitors 1920x1080 tools/compare.py 'COMMAND' 'OTHER COMMAND' ...

They take turns on one screen, for several rounds, and the medians are compared with the first
command's. Frames are counted as damaged screen area, so a program needs no counter of its own.
On a software rasteriser, CPU per frame includes all the GPU's work.
Python packages: python-xlib psutil
"""

import argparse
import select
import shlex
import statistics
import subprocess
import sys
import time
from typing import NamedTuple

import psutil
from Xlib.display import Display
from Xlib.ext import damage


def cpu_seconds(process: psutil.Process) -> float:
    return sum(sum(p.cpu_times()[:2]) for p in [process, *process.children(recursive=True)])


def damaged_pixels(display: Display, seconds: float) -> int:
    pixels, end = 0, time.monotonic() + seconds
    while (left := end - time.monotonic()) > 0:
        select.select([display], [], [], left)
        while display.pending_events():
            if area := getattr(display.next_event(), "area", None):
                pixels += area.width * area.height
    return pixels


class Cost(NamedTuple):
    fps: float
    cpu_ms_per_frame: float
    core_percent: float
    resident_mb: float


def measure(display: Display, command: str, warmup: float, seconds: float) -> Cost:
    screen = display.screen()
    process = psutil.Popen(shlex.split(command), stdout=subprocess.DEVNULL)
    try:
        damaged_pixels(display, warmup)
        before = cpu_seconds(process)
        frames = damaged_pixels(display, seconds) / (screen.width_in_pixels * screen.height_in_pixels)
        if process.poll() is not None:
            sys.exit(f"{command} ended early with status {process.returncode}")
        cpu = cpu_seconds(process) - before
        per_frame = 1000 * cpu / frames if frames >= 1 else float("nan")
        return Cost(frames / seconds, per_frame, 100 * cpu / seconds, process.memory_info().rss / 2**20)
    finally:
        if process.poll() is None:
            process.terminate()
        process.wait()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--warmup", type=float, default=7)
    parser.add_argument("--seconds", type=float, default=8)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("commands", nargs="+")
    args = parser.parse_args()

    display = Display()
    display.damage_query_version()
    display.screen().root.damage_create(damage.DamageReportRawRectangles)
    display.sync()

    rounds = [
        [measure(display, command, args.warmup, args.seconds) for command in args.commands]
        for _ in range(args.rounds)
    ]
    medians = [Cost(*map(statistics.median, zip(*costs))) for costs in zip(*rounds)]
    print("   fps  CPU ms/frame  over first  % of a core      MB  command")
    for command, cost in zip(args.commands, medians):
        ratio = cost.cpu_ms_per_frame / medians[0].cpu_ms_per_frame
        print(
            f"{cost.fps:6.1f}  {cost.cpu_ms_per_frame:12.1f}  {ratio:10.2f}"
            f"  {cost.core_percent:11.1f}  {cost.resident_mb:6.0f}  {command}"
        )


if __name__ == "__main__":
    main()
