"""Rendering at 1280x800.

"first-image" is file to PNG, "first-frame" is file to one finished frame, and
"frame" is the time per finished frame while orbiting.
Needs an X display; xvfb-run will do.
"""

import ctypes
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from jobs import Case, Timed

WIDTH, HEIGHT = 1280, 800
FRAMES, WARM_UP_FRAMES, STEP_DEGREES = 7, 2, 10

# The F3D application turns these on in its stock configuration; the library does not.
F3D_APPLICATION_OPTIONS = {
    "render.effect.antialiasing.mode": "fxaa",
    "render.effect.blending.mode": "ddp",
    "render.effect.tone_mapping": True,
    "render.grid.enable": True,
    "render.hdri.ambient": True,
    "ui.axis": True,
    "ui.filename": True,
}


@dataclass
class View:
    draw: Callable[[], object]
    orbit: Callable[[float], object]
    save_png: Callable[[str], object]
    frame_seconds: list[float] = field(default_factory=list)


def _image(case: Case) -> str:
    return str(case.scratch / "image.png")


def _timed(case: Case, open_view: Callable[[], View]) -> Timed:
    finish = ctypes.CDLL("libGL.so.1").glFinish

    def run() -> View:
        view = open_view()
        if case.job == "first-image":
            view.save_png(_image(case))
            return view
        for _ in range(1 if case.job == "first-frame" else WARM_UP_FRAMES + FRAMES):
            start = time.perf_counter()
            view.orbit(STEP_DEGREES)
            view.draw()
            finish()
            view.frame_seconds.append(time.perf_counter() - start)
        return view

    return run


def seconds(case: Case, view: View, elapsed: float) -> float:
    return statistics.median(view.frame_seconds[WARM_UP_FRAMES:]) if case.job == "frame" else elapsed


def f3d(case: Case, options: dict[str, Any]) -> Timed:
    from f3d import Engine

    def open_view() -> View:
        engine = Engine.create(offscreen=True)
        engine.options.update(options)
        window = engine.window
        window.size = WIDTH, HEIGHT
        engine.scene.add(case.source)
        window.camera.azimuth(45).elevation(20).reset_to_bounds()
        return View(
            window.render,
            window.camera.azimuth,
            lambda path: engine.window.render_to_image().save(path),  # keeps the engine alive
        )

    return _timed(case, open_view)


def pyvista(case: Case, multisample: bool) -> Timed:
    from pyvista import Plotter, read

    # pyvista would otherwise import these inside the timing.
    import_module("PIL.Image")
    for name in ("IOPLY", "InteractionWidgets", "ViewsContext2D"):
        import_module(f"vtkmodules.vtk{name}")

    def open_view() -> View:
        plotter = Plotter(off_screen=True, window_size=[WIDTH, HEIGHT])
        if not multisample:
            plotter.disable_anti_aliasing()
        plotter.add_mesh(read(case.source))
        plotter.view_isometric()
        return View(plotter.render_window.Render, plotter.camera.Azimuth, plotter.screenshot)

    return _timed(case, open_view)


PEERS = {
    "f3d-default": partial(f3d, options=F3D_APPLICATION_OPTIONS),
    "f3d-plain": partial(f3d, options={}),
    "pyvista-default": partial(pyvista, multisample=True),
    "pyvista-plain": partial(pyvista, multisample=False),
}


def judge(case: Case, peer: str, result: Any) -> tuple[str, str]:
    from PIL import Image

    if case.job != "first-image":
        result.save_png(_image(case))
    pixels = np.asarray(Image.open(_image(case)).convert("L"), int)
    covered = (abs(pixels - pixels[0, 0]) > 8).mean()
    drawn = pixels.shape == (HEIGHT, WIDTH) and covered > 0.02
    return "ok" if drawn else "wrong", f"covers {covered:.0%} of the image"
