#!/usr/bin/env python3
"""Measure how long each thing that people do holds up the rain's own thread.

    tools/with-monitors 1280x720 tools/stalls.py target/release/matrix-rain

It runs the real app, slowly enough that frames stand apart, and prints the most CPU time that the main
thread spent in any one frame's interval after each action. Needs xdotool and the Noto fonts.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FPS = 4
FONT = "/usr/share/fonts/truetype/noto/NotoSerif-Bold.ttf"
PICTURE = str(Path(__file__).resolve().parent.parent / "docs/images/flight.jpg")
DRAG = "mousemove 319 171 mousedown 1 " + " ".join(f"sleep 0.2 mousemove {x} 171" for x in range(330, 450, 20))
ACTIONS = {
    "Nothing": "",
    "The first key, with its caption": "key c",
    "Another key": "key c",
    "`set color`": "set color green",
    "A preset that needs new shaders": "key 4",
    "A preset with particles": "key 3",
    "Back to `classic`": "key 1",
    "A new font": f"set font {FONT}",
    "A first picture": f"set picture {PICTURE}",
    "A message of 300 Chinese characters": "set message " + "".join(map(chr, range(0x4E00, 0x4E00 + 300))),
    "A piped line of 300 others": "pipe " + "".join(map(chr, range(0x5E00, 0x5E00 + 300))),
    "F12": "key F12",
    "Opening the panel": "key Return",
    "Another tab": "key Next",
    "Dragging a slider": f"{DRAG} mouseup 1",
}


def longest_frame(pid: int, seconds: float) -> float:
    """In milliseconds. A frame ends where the thread has been idle for a while."""
    counter = Path(f"/proc/{pid}/task/{pid}/schedstat")
    end = time.monotonic() + seconds
    start = last = int(counter.read_text().split()[0])
    longest = idle_polls = 0
    while time.monotonic() < end:
        time.sleep(0.002)
        now = int(counter.read_text().split()[0])
        idle_polls = idle_polls + 1 if now == last else 0
        start = now if idle_polls >= 5 else start
        longest, last = max(longest, now - start), now
    return longest / 1e6


def start(line: str, program: str, app: subprocess.Popen[bytes]) -> subprocess.Popen[bytes]:
    match line.split():
        case []:
            return subprocess.Popen(["true"])
        case ["pipe", text]:
            return subprocess.Popen(["echo", text], stdout=app.stdin)
        case ["set", *_] as words:
            return subprocess.Popen([program, *words])
        case words:
            return subprocess.Popen(["xdotool", *words])


def main() -> None:
    program = sys.argv[1]
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(HOME=home, XDG_RUNTIME_DIR=home, XDG_CONFIG_HOME=home)
        app = subprocess.Popen([program, "--quality=high", f"--fps={FPS}", "--message=-"], stdin=subprocess.PIPE)
        try:
            time.sleep(10)
            for name, line in ACTIONS.items():
                action = start(line, program, app)
                print(f"| {name} | {longest_frame(app.pid, 4):.0f} |", flush=True)
                action.wait()
        finally:
            app.terminate()


if __name__ == "__main__":
    main()
