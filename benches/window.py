"""Time the real window from outside, by watching the pixels of an Xvfb screen.

Usage: python3 benches/window.py FILE [VIEWER OPTION]...   (Linux, with Xvfb and xdotool)
"""

import mmap
import os
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

BINARY = "target/release/normalscope"
ORBIT_SECONDS = 4


class Screen:
    """Xvfb's frame buffer, which it keeps as an XWD file."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self.bytes = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
        header = struct.unpack(">20I", self.bytes[:80])
        self.start, self.row_bytes = header[0] + 12 * header[19], header[12]

    def row(self, y: int, left: int, right: int) -> bytes:
        start = self.start + y * self.row_bytes
        return self.bytes[start + 4 * left : start + 4 * right]

    def model(self) -> bytes:
        return self.row(470, 250, 1040)

    def panel(self) -> bytes:
        return b"".join(self.row(y, 1060, 1270) for y in range(200, 500, 12))


def seconds_until(done: Callable[[], bool]) -> float:
    start = time.perf_counter()
    while not done():
        if time.perf_counter() - start > 300:
            sys.exit("the window did not answer")
        time.sleep(0.002)
    return time.perf_counter() - start


def cpu_seconds(pid: int, during: float) -> float:
    def ticks() -> int:
        return sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:15]))

    before = ticks()
    time.sleep(during)
    return (ticks() - before) / os.sysconf("SC_CLK_TCK")


def settle(pid: int) -> None:
    seconds_until(lambda: cpu_seconds(pid, 0.5) == 0)


def xdotool(words: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(["xdotool", *words.split()])


def answer_time(words: str, look: Callable[[], bytes]) -> float:
    before = look()
    xdotool(words)
    return seconds_until(lambda: look() != before)


def orbit_rate(screen: Screen) -> float:
    moves = " ".join(f"mousemove {300 + abs(step % 1200 - 600)} 300 sleep 0.008" for step in range(600, 4000, 3))
    drag = xdotool(f"mousemove 300 300 sleep 0.2 mousedown 1 {moves} mouseup 1")
    time.sleep(1)
    frames, last, end = 0, screen.model(), time.perf_counter() + ORBIT_SECONDS
    while time.perf_counter() < end:
        now = screen.model()
        frames, last = frames + (now != last), now
        time.sleep(0.004)
    drag.wait()
    return frames / ORBIT_SECONDS


def measure(screen: Screen) -> None:
    viewer = subprocess.Popen([BINARY, *sys.argv[1:]])
    try:
        print(f"start to model on screen  {seconds_until(lambda: len(set(screen.model())) > 12):.3f} s")
        xdotool("search --name normalscope windowfocus mousemove 640 470").wait()
        settle(viewer.pid)
        print(f"click to report           {answer_time('mousedown 1 mouseup 1', screen.panel):.3f} s")
        settle(viewer.pid)
        print(f"S key to new picture      {answer_time('key s', screen.model):.3f} s")
        settle(viewer.pid)
        print(f"and back                  {answer_time('key s', screen.model):.3f} s")
        settle(viewer.pid)
        print(f"orbiting                  {orbit_rate(screen):.1f} frames/s")
        settle(viewer.pid)
        print(f"CPU in 3 idle seconds     {cpu_seconds(viewer.pid, 3):.2f} s")
        peak = Path(f"/proc/{viewer.pid}/status").read_text().split("VmHWM:")[1]
        print(f"peak memory               {int(peak.split()[0]) // 1024} MiB")
    finally:
        viewer.kill()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x800x24", "-fbdir", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
            assert server.stdout
            os.environ.update(DISPLAY=f":{server.stdout.readline().strip()}", XDG_CONFIG_HOME=folder)
            try:
                measure(Screen(Path(folder, "Xvfb_screen0")))
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
