"""Area- or angle-weighted vertex normals of a mesh in memory."""

from typing import Any

import numpy as np
import reference

from jobs import Case, Timed, meshes


def _weight(case: Case) -> str:
    return case.job.removeprefix("normals-")


def meshlib(case: Case) -> Timed:
    from meshlib import mrmeshpy as mr

    compute = {"area": mr.computePerVertNormals, "angle": mr.computePerVertPseudoNormals}
    mesh = meshes.meshlib(case)
    return lambda: compute[_weight(case)](mesh)


def libigl(case: Case) -> Timed:
    import igl

    weight = getattr(igl, f"PER_VERTEX_NORMALS_WEIGHTING_TYPE_{_weight(case).upper()}")
    points, faces = meshes.arrays(case)
    return lambda: igl.per_vertex_normals(points, faces, weight)


def pcu(case: Case) -> Timed:
    from point_cloud_utils import estimate_mesh_vertex_normals

    points, faces = case.arrays("points", "faces")
    return lambda: estimate_mesh_vertex_normals(points, faces, _weight(case))


def pymeshlab(case: Case) -> Timed:
    from pymeshlab import Mesh, MeshSet

    meshset = MeshSet()
    meshset.add_mesh(Mesh(*case.arrays("points", "faces")))

    def run() -> Any:
        meshset.compute_normal_per_vertex(weightmode=f"By {_weight(case).title()}")
        return meshset

    return run


def open3d(case: Case) -> Timed:
    import open3d as o3d

    points, faces = case.arrays("points", "faces")
    vertices = o3d.utility.Vector3dVector(points.astype(np.float64))
    mesh = o3d.geometry.TriangleMesh(vertices, o3d.utility.Vector3iVector(faces))
    return lambda: mesh.compute_vertex_normals().vertex_normals


def vtk(case: Case) -> Timed:
    from vtkmodules.vtkFiltersCore import vtkTriangleMeshPointNormals

    mesh, normals = meshes.vtk(case), vtkTriangleMeshPointNormals()
    return lambda: meshes.apply_vtk(normals, mesh).point_data["Normals"]


def trimesh(case: Case) -> Timed:
    from trimesh import Trimesh

    mesh = Trimesh(*meshes.arrays(case), process=False)
    return lambda: mesh.vertex_normals


PEERS = {f.__name__: f for f in (meshlib, libigl, pcu, pymeshlab, open3d, vtk, trimesh)}


def judge(case: Case, peer: str, result: Any) -> tuple[str, str]:
    if peer == "meshlib":
        from meshlib.mrmeshnumpy import toNumpyArray

        result = toNumpyArray(result)
    elif peer == "pymeshlab":
        result = result.current_mesh().vertex_normal_matrix()
    expected = reference.vertex_normals(*meshes.arrays(case), _weight(case))
    cosines = (reference.unit(np.asarray(result, np.float64)) * expected).sum(1)
    errors = np.degrees(np.arccos(cosines.clip(-1, 1)))
    if not errors.max() < 0.1:
        return "wrong", f"off by {errors.mean():.2f} degrees on average, {errors.max():.1f} at most"
    return "ok", "half-edges prebuilt" if peer == "meshlib" else ""
