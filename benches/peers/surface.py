"""A closed, bumpy, scan-like test surface."""

import numpy as np


def make_surface(triangles: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the points, outward-facing faces and UVs of a displaced torus."""
    cols = max(8, round((triangles / 4) ** 0.5))
    rows = max(8, round(triangles / 2 / cols))
    count = rows * cols
    i, j = np.divmod(np.arange(count), cols)

    # Under a quarter of a cell, jitter cannot fold a triangle over.
    uv = (np.c_[i, j] + 0.5 + rng.uniform(-0.24, 0.24, (count, 2))) / (rows, cols)
    u, v = (2 * np.pi * uv).T
    radius = 40 + 4 * np.sin(5 * u + np.cos(2 * v)) * np.cos(3 * v)
    radius += 0.7 * np.sin(37 * u + 2 * np.sin(9 * v)) * np.sin(17 * v)
    radius += 3 * np.abs(np.sin(11 * u + 4 * v))  # sharp valleys, for creases
    radius += rng.normal(0, 8 / cols, count)  # sensor noise
    ring = 100 + radius * np.cos(v)
    points = np.c_[ring * np.cos(u), ring * np.sin(u), radius * np.sin(v)]

    a, b = i * cols + j, (i + 1) % rows * cols + j
    c, d = (i + 1) % rows * cols + (j + 1) % cols, i * cols + (j + 1) % cols
    diagonal = rng.random((count, 1)) < 0.5
    faces = np.where(diagonal, np.c_[a, b, c, a, c, d], np.c_[a, b, d, b, c, d])

    # Number vertices in ragged 32x32 patches; faces loosely follow their vertices.
    pi, pj = (np.c_[i, j] + rng.integers(0, 4, (count, 2))).T
    patch = pi // 32 * cols + pj // 32
    order = np.argsort(patch * 1024 + pi % 32 * 32 + pj % 32, kind="stable")
    rank = np.empty(count, np.int32)
    rank[order] = np.arange(count)
    faces = rank[faces.reshape(-1, 3)]
    faces = faces[np.argsort(faces.max(1) + rng.integers(0, 16, len(faces)), kind="stable")]
    return points[order].astype(np.float32), faces, uv[order].astype(np.float32)
