"""File to an indexed mesh in the peer's own structure; STL corners are welded."""

import re
import subprocess
from functools import partial
from typing import Any

from jobs import Case, Timed


def rapidobj(case: Case) -> Timed:
    from rapidobj import parse_obj

    def run() -> Any:
        result = parse_obj(str(case.source))
        return result.vertices, result.faces

    return run


def pyminiply(case: Case) -> Timed:
    from pyminiply import read

    return lambda: read(case.source, False, False, False)[:2]


def pyvista_stl(case: Case, threads: int = 1) -> Timed:
    from pyvista_stl import read

    return lambda: read(str(case.source), threads=threads)


def meshlib(case: Case) -> Timed:
    from meshlib import mrmeshpy as mr

    settings = mr.MeshLoadSettings()
    settings.telemetrySignal = False
    return lambda: mr.loadMesh(case.source, settings)


def vtk(case: Case) -> Timed:
    from vtkmodules.vtkIOGeometry import vtkGLTFReader, vtkOBJReader, vtkSTLReader
    from vtkmodules.vtkIOPLY import vtkPLYReader

    kinds = {
        ".obj": vtkOBJReader,
        ".ply": vtkPLYReader,
        ".stl": vtkSTLReader,
        ".glb": vtkGLTFReader,
    }

    def run() -> Any:
        reader = kinds[case.source.suffix]()
        reader.SetFileName(str(case.source))
        reader.Update()
        return reader.GetOutput()

    return run


def open3d(case: Case) -> Timed:
    import open3d as o3d

    def run() -> Any:
        mesh = o3d.io.read_triangle_mesh(str(case.source))
        return mesh.remove_duplicated_vertices() if case.source.suffix == ".stl" else mesh

    return run


def pymeshlab(case: Case) -> Timed:
    from pymeshlab import MeshSet

    meshes = MeshSet()

    def run() -> Any:
        meshes.load_new_mesh(str(case.source))
        return meshes

    return run


def trimesh(case: Case) -> Timed:
    from trimesh import load_mesh

    return lambda: load_mesh(case.source, process=case.source.suffix == ".stl")


def libigl(case: Case) -> Timed:
    import igl

    def run() -> Any:
        points, faces = igl.read_triangle_mesh(case.source)
        if case.source.suffix == ".stl":
            points, _, _, faces = igl.remove_duplicate_vertices(points, faces, 0.0)
        return points, faces

    return run


def pcu(case: Case) -> Timed:
    from point_cloud_utils import load_mesh_vf

    return lambda: load_mesh_vf(str(case.source))


def assimp(case: Case) -> Timed:
    command = ["assimp", "info", str(case.source), "--raw"]
    return lambda: subprocess.check_output(command, text=True)


PEERS = {
    "rapidobj": rapidobj,
    "pyminiply": pyminiply,
    "pyvista-stl": pyvista_stl,
    "pyvista-stl-threads": partial(pyvista_stl, threads=0),
    **{f.__name__: f for f in (meshlib, vtk, open3d, pymeshlab, trimesh, libigl, pcu, assimp)},
}


def _counts(peer: str, mesh: Any) -> tuple[int, ...]:
    match peer:
        case "meshlib":
            return mesh.topology.numValidVerts(), mesh.topology.numValidFaces()
        case "vtk":
            return mesh.GetNumberOfPoints(), mesh.GetNumberOfCells()
        case "open3d":
            return len(mesh.vertices), len(mesh.triangles)
        case "pymeshlab":
            return mesh.current_mesh().vertex_number(), mesh.current_mesh().face_number()
        case "trimesh":
            return len(mesh.vertices), len(mesh.faces)
        case "assimp":
            return tuple(map(int, re.findall(r"^(?:Vertices|Faces):\s+(\d+)", mesh, re.MULTILINE)))
    return len(mesh[0]), len(mesh[1])


def judge(case: Case, peer: str, result: Any) -> tuple[str, str]:
    points, faces = case.arrays("points", "faces")
    vertices, triangles = _counts(peer, result)
    if triangles != len(faces):
        return "wrong", f"{triangles} triangles, not {len(faces)}"
    if vertices != len(points):
        return "partial", f"{vertices} vertices, not {len(points)}"
    return "ok", "builds half-edges too" if peer == "meshlib" else ""
