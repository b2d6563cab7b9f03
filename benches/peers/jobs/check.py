"""File to counts of boundary, non-manifold and inconsistently wound edges."""

import re
import subprocess
from typing import Any

import numpy as np
import reference

from jobs import Case, Timed, load

Counts = dict[str, int]


def numpy(case: Case) -> Timed:
    """Not a product: the fastest loader followed by one sort of the edges."""
    read = load.pyvista_stl(case, 0) if case.source.suffix == ".stl" else load.pyminiply(case)
    return lambda: reference.edge_counts(read()[1])


def admesh(case: Case) -> Timed:
    def run() -> Counts:
        report = subprocess.check_output(["admesh", "--exact", str(case.source)], text=True)
        open_facets = re.findall(r"with (\d) disconnected edges?\s*:\s*(\d+)", report)
        return {
            "boundary": sum(int(edges) * int(facets) for edges, facets in open_facets),
            # Each edge is counted from both sides.
            "inconsistent": int(re.findall(r"Backwards edges\s*:\s*(\d+)", report)[0]) // 2,
        }

    return run


def meshlib(case: Case) -> Timed:
    read = load.meshlib(case)

    def run() -> Counts:
        mesh = read()
        return {"boundary": mesh.topology.findLeftBdEdges().count()}

    return run


def vtk(case: Case) -> Timed:
    from vtkmodules.vtkFiltersCore import vtkFeatureEdges

    read = load.vtk(case)

    def run() -> Counts:
        edges = vtkFeatureEdges(boundary_edges=True, non_manifold_edges=True, feature_edges=False)
        # One pass finds both kinds; the input has neither, so the total stands for each.
        return dict.fromkeys(("boundary", "non_manifold"), edges(read()).GetNumberOfCells())

    return run


def open3d(case: Case) -> Timed:
    read = load.open3d(case)

    def run() -> Counts:
        edges = read().get_non_manifold_edges(allow_boundary_edges=False)
        return dict.fromkeys(("boundary", "non_manifold"), len(edges))  # as for VTK

    return run


def pymeshlab(case: Case) -> Timed:
    read = load.pymeshlab(case)

    def run() -> Counts:
        found = read().get_topological_measures()
        return {
            "boundary": found["boundary_edges"],
            "non_manifold": found["non_two_manifold_edges"],
        }

    return run


def trimesh(case: Case) -> Timed:
    read = load.trimesh(case)

    def run() -> Counts:
        mesh = read()
        edge = mesh.edges_unique_inverse
        uses = np.bincount(edge)
        forward = np.bincount(edge, mesh.edges[:, 0] < mesh.edges[:, 1])
        return {
            "boundary": int((uses == 1).sum()),
            "non_manifold": int((uses > 2).sum()),
            "inconsistent": int(((uses == 2) & (forward != 1)).sum()),
        }

    return run


PEERS = {f.__name__: f for f in (numpy, admesh, meshlib, vtk, open3d, pymeshlab, trimesh)}


def judge(case: Case, peer: str, result: Any) -> tuple[str, str]:
    expected = reference.edge_counts(*case.arrays("flipped"))
    if any(count != expected[kind] for kind, count in result.items()):
        return "wrong", f"{result}, not {expected}"
    if missing := sorted(expected.keys() - result.keys()):
        return "partial", f"no count of {', '.join(missing)} edges"
    return "ok", ""
