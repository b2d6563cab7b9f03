"""Fast numpy-only mesh writers."""

import json
import struct
from pathlib import Path
from typing import BinaryIO

import numpy as np
from reference import face_cross, unit

STL_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("extra", "<u2")])
CHUNK = 50_000


def _text(values: np.ndarray) -> np.ndarray:
    """Format a column as NUL-padded ASCII rows, like %d or %.6f (below 4294)."""
    decimals = 6 if values.dtype.kind == "f" else 0
    rest = np.rint(np.abs(values, dtype=np.float64) * 10**decimals).astype(np.uint32)
    columns = []
    while len(columns) <= decimals or rest.any():
        shown = (rest > 0) | (len(columns) <= decimals)
        columns.append((rest % 10 + ord("0")).astype(np.uint8) * shown)
        rest //= 10
    if decimals:
        columns.insert(decimals, np.full(len(values), ord("."), np.uint8))
    columns.append((values < 0) * np.uint8(ord("-")))
    return np.stack(columns[::-1], axis=1)


def _write_rows(out: BinaryIO, template: str, rows: np.ndarray) -> None:
    """Write `template` once per row, each {} replaced by the next column."""
    literals = [np.frombuffer(part.encode(), np.uint8) for part in template.split("{}")]
    for start in range(0, len(rows), CHUNK):
        chunk = rows[start : start + CHUNK]
        parts = [np.tile(literals[0], (len(chunk), 1))]
        for column, literal in zip(chunk.T, literals[1:], strict=True):
            parts += [_text(column), np.tile(literal, (len(chunk), 1))]
        out.write(np.hstack(parts).tobytes().replace(b"\0", b""))


def write_obj(path: Path, points: np.ndarray, faces: np.ndarray) -> None:
    with path.open("wb") as out:
        _write_rows(out, "v {} {} {}\n", points)
        _write_rows(out, "f {} {} {}\n", faces + 1)


def write_obj_full(path: Path, points: np.ndarray, faces: np.ndarray, uv: np.ndarray, normals: np.ndarray) -> None:
    with path.open("wb") as out:
        _write_rows(out, "v {} {} {}\n", points)
        _write_rows(out, "vt {} {}\n", uv)
        _write_rows(out, "vn {} {} {}\n", normals)
        _write_rows(out, "f" + " {}/{}/{}" * 3 + "\n", np.repeat(faces + 1, 3, axis=1))


def write_ply(path: Path, points: np.ndarray, faces: np.ndarray, text: bool = False) -> None:
    with path.open("wb") as out:
        out.write(
            f"ply\nformat {'ascii' if text else 'binary_little_endian'} 1.0\n"
            f"element vertex {len(points)}\nproperty float x\nproperty float y\nproperty float z\n"
            f"element face {len(faces)}\nproperty list uchar int vertex_indices\n"
            "end_header\n".encode()
        )
        if text:
            _write_rows(out, "{} {} {}\n", points)
            _write_rows(out, "3 {} {} {}\n", faces)
        else:
            records = np.empty(len(faces), [("count", "u1"), ("indices", "<i4", 3)])
            records["count"], records["indices"] = 3, faces
            out.write(points.astype("<f4").tobytes() + records.tobytes())


def write_stl(path: Path, points: np.ndarray, faces: np.ndarray, text: bool = False) -> None:
    facets = np.zeros(len(faces), STL_FACET)
    facets["normal"], facets["corners"] = unit(face_cross(points, faces)), points[faces]
    with path.open("wb") as out:
        if text:
            loop = "  outer loop\n" + "    vertex {} {} {}\n" * 3 + "  endloop\n"
            rows = np.c_[facets["normal"], facets["corners"].reshape(-1, 9)]
            out.write(b"solid mesh\n")
            _write_rows(out, "facet normal {} {} {}\n" + loop + "endfacet\n", rows)
            out.write(b"endsolid mesh\n")
        else:
            out.write(struct.pack("<80sI", b"binary mesh", len(faces)))
            out.write(facets.data)


def write_glb(path: Path, points: np.ndarray, faces: np.ndarray) -> None:
    positions, indices = points.astype("<f4").tobytes(), faces.astype("<u4").tobytes()
    size = len(positions) + len(indices)
    bounds = {"min": points.min(0).tolist(), "max": points.max(0).tolist()}
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "mode": 4}]}],
        "buffers": [{"byteLength": size}],
        "bufferViews": [
            {"buffer": 0, "byteLength": len(positions), "target": 34962},
            {
                "buffer": 0,
                "byteOffset": len(positions),
                "byteLength": len(indices),
                "target": 34963,
            },
        ],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": len(points), "type": "VEC3"} | bounds,
            {"bufferView": 1, "componentType": 5125, "count": faces.size, "type": "SCALAR"},
        ],
    }
    header = json.dumps(document).encode()
    header += b" " * (-len(header) % 4)
    with path.open("wb") as out:
        out.write(struct.pack("<4sII", b"glTF", 2, 28 + len(header) + size))
        out.write(struct.pack("<I4s", len(header), b"JSON") + header)
        out.write(struct.pack("<I4s", size, b"BIN") + positions + indices)
