"""File to file: load the flipped mesh, orient its faces outward, write it back."""

import subprocess
from functools import partial
from typing import Any

import numpy as np
import reference
from writers import STL_FACET

from jobs import Case, Timed, load, meshes


def _target(case: Case) -> str:
    return str(case.scratch / f"fixed{case.source.suffix}")


def admesh(case: Case) -> Timed:
    # With --normal-directions alone, the result is consistent but can be inside out.
    return lambda: subprocess.check_output(["admesh", "-b", _target(case), str(case.source)])


def meshlib(case: Case) -> Timed:
    from meshlib import mrmeshpy as mr

    read = load.meshlib(case)
    settings = mr.SaveSettings()
    settings.telemetrySignal = False

    def run() -> None:
        # Loading cuts the mesh where windings disagree: flip by ray casts, then weld.
        mesh = read()
        inverted = mr.findDisorientedFaces(mesh)
        mesh.topology.flipOrientation(mr.getIncidentEdges(mesh.topology, inverted))
        mesh.invalidateCaches()
        if case.source.suffix == ".ply":
            mr.uniteCloseVertices(mesh, 0.0)
        mr.saveMesh(mesh, _target(case), settings)

    return run


def vtk(case: Case, threads: bool = False) -> Timed:
    from vtkmodules.vtkFiltersCore import vtkOrientPolyData
    from vtkmodules.vtkIOGeometry import vtkSTLWriter
    from vtkmodules.vtkIOPLY import vtkPLYWriter

    if threads:
        meshes.use_vtk_threads()
    read = load.vtk(case)

    def run() -> None:
        writer = vtkSTLWriter() if case.source.suffix == ".stl" else vtkPLYWriter()
        writer.SetInputData(vtkOrientPolyData(consistency=True, auto_orient_normals=True)(read()))
        writer.SetFileName(_target(case))
        writer.SetFileTypeToBinary()
        writer.Write()

    return run


def open3d(case: Case) -> Timed:
    import open3d as o3d

    read = load.open3d(case)

    def run() -> None:
        mesh = read()
        mesh.orient_triangles()
        # Open3D only makes the winding consistent; numpy picks the outward side.
        faces = np.asarray(mesh.triangles)
        if reference.signed_volume(np.asarray(mesh.vertices), faces) < 0:
            faces[:] = faces[:, ::-1]
        if case.source.suffix == ".stl":
            mesh.compute_triangle_normals()
        o3d.io.write_triangle_mesh(_target(case), mesh)

    return run


def pymeshlab(case: Case) -> Timed:
    read = load.pymeshlab(case)

    def run() -> None:
        meshset = read()
        meshset.meshing_re_orient_faces_coherently()
        meshset.meshing_invert_face_orientation(forceflip=False)
        meshset.save_current_mesh(_target(case))

    return run


def trimesh(case: Case) -> Timed:
    read = load.trimesh(case)

    def run() -> None:
        mesh = read()
        mesh.fix_normals()
        mesh.export(_target(case))

    return run


PEERS = {f.__name__: f for f in (admesh, meshlib, vtk, open3d, pymeshlab, trimesh)}
PEERS["vtk-threads"] = partial(vtk, threads=True)


def judge(case: Case, peer: str, result: Any) -> tuple[str, str]:
    """The output must hold exactly the original triangles, wound the original way."""
    from pyminiply import read

    points, faces = case.arrays("points", "faces")
    vertices = len(points)
    if case.source.suffix == ".stl":
        corners = np.fromfile(_target(case), STL_FACET, offset=84)["corners"]
    else:
        new_points, new_faces = read(_target(case), False, False, False)[:2]
        corners, vertices = new_points[new_faces], len(new_points)
    found, expected = map(reference.triangle_hashes, (corners, points[faces]))
    if not np.array_equal(found, expected):
        bad = np.isin(found, expected, assume_unique=True, invert=True).sum()
        return "wrong", f"{bad} faces reversed or altered, {len(expected) - len(found)} lost"
    if vertices != len(points):
        return "partial", f"{vertices} vertices, not {len(points)}"
    return "ok", ""
