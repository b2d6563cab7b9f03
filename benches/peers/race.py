"""Time normalscope beside the fastest peers, on the files from make_inputs.py, and compare with the goals.

Loading, normals and frames use the stages that --timings reports, since the peers' start-up is
not timed either. All other jobs time the whole normalscope process.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from jobs import JOBS
from time_peers import measure


class Race(NamedTuple):
    job: str
    peers: str
    goal: float  # times faster than the fastest peer
    command: str
    stages: str = ""


RENDER = "render {file} -o {out}.png --size 1280x800 --antialias off"
NORMALS = "convert {dir}/mesh.ply -o {out}.ply --normals"
VIEWERS = "pyvista-plain f3d-plain"
RACES = {
    "first-image": Race("first-image", VIEWERS, 2, RENDER),
    "frame-full": Race("frame", VIEWERS, 2, f"{RENDER} --orbit 7 --detail full", "frame"),
    "frame-adaptive": Race("frame", VIEWERS, 5, f"{RENDER} --orbit 7 --detail adaptive", "frame"),
    "load-obj": Race("load-obj", "rapidobj vtk", 2, "info {file}", "read"),
    "load-obj-full": Race("load-obj-full", "rapidobj", 2, "info {file}", "read"),
    "load-ply": Race("load-ply", "pyminiply", 2, "info {file}", "read"),
    "load-ply-ascii": Race("load-ply-ascii", "pyminiply", 2, "info {file}", "read"),
    "load-stl": Race("load-stl", "pyvista-stl-threads", 2, "info {file}", "read weld"),
    "load-stl-ascii": Race("load-stl-ascii", "pyvista-stl-threads", 2, "info {file}", "read weld"),
    "load-glb": Race("load-glb", "vtk assimp", 4, "info {file}", "read"),
    "normals-area": Race("normals-area", "vtk pymeshlab", 2, f"{NORMALS} area", "normals"),
    "normals-angle": Race("normals-angle", "meshlib pcu", 4, f"{NORMALS} angle", "normals"),
    "normals-crease": Race("normals-crease", "meshlib", 2, f"{NORMALS} angle --crease 30", "normals"),
    "check-ply": Race("check-ply", "vtk", 4, "check {file}"),
    "check-stl": Race("check-stl", "admesh", 3, "check {file}"),
    "fix-ply": Race("fix-ply", "vtk-threads", 5, "fix {file} -o {out}.ply"),
    "fix-stl": Race("fix-stl", "admesh", 4, "fix {file} -o {out}.stl"),
}


def time_normalscope(race: Race, args: argparse.Namespace) -> tuple[float, float]:
    """Median seconds of the timed part and of the whole process, after one warm-up."""
    samples = []
    for _ in range(1 + args.runs):
        with tempfile.TemporaryDirectory() as scratch:
            names = {"dir": args.input_dir, "file": args.input_dir / JOBS[race.job].file, "out": f"{scratch}/out"}
            command = [args.binary, *(word.format(**names) for word in race.command.split()), "--timings"]
            start = time.perf_counter()
            done = subprocess.run(command, capture_output=True, text=True, timeout=args.timeout, check=False)
            whole = time.perf_counter() - start
        if done.returncode != int(race.job.startswith("check")):  # the checked files are faulty
            raise RuntimeError(f"exit status {done.returncode}: {done.stderr.strip()[-200:]}")
        stages = json.loads(done.stderr.splitlines()[-1])
        samples.append((sum(stages[name] for name in race.stages.split()) if race.stages else whole, whole))
    timed, wholes = zip(*samples[1:], strict=True)
    return statistics.median(timed), statistics.median(wholes)


def meets_goal(name: str, args: argparse.Namespace) -> bool:
    race = RACES[name]
    try:
        ours, whole = time_normalscope(race, args)
    except (RuntimeError, KeyError, ValueError, IndexError, OSError, subprocess.TimeoutExpired) as error:
        print(f"{name:15} failed: {error!r}")
        return False
    rows = [measure(race.job, peer, args) for peer in race.peers.split()]
    finished = [(row.seconds, row.peer) for row in rows if row.seconds and row.status != "wrong"]
    if not finished:
        print(f"{name:15} no peer ran: {rows[0].note}")
        return False
    theirs, peer = min(finished)
    print(
        f"{name:15} {ours:7.3f} s (process {whole:6.3f} s)  {peer:19} {theirs:7.3f} s"
        f"  {theirs / ours:5.2f}x, goal {race.goal}x",
        flush=True,
    )
    return theirs / ours >= race.goal


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"races: {', '.join(RACES)}")
    parser.add_argument("input_dir", type=Path)
    parser.add_argument("races", nargs="*", help="names, or their beginnings, such as load or fix")
    parser.add_argument("--binary", type=Path, default=Path("target/release/normalscope"))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--budget", type=float, default=30, help="stop repeating a peer after this long")
    parser.add_argument("--timeout", type=float, default=120, help="seconds allowed per run")
    args = parser.parse_args()
    names = [name for name in RACES if name.startswith(tuple(args.races) or "")]
    short = [name for name in names if not meets_goal(name, args)]
    print(f"{len(names) - len(short)} of {len(names)} goals met" + (f"; short: {' '.join(short)}" if short else ""))
    sys.exit(bool(short) or not names)


if __name__ == "__main__":
    main()
