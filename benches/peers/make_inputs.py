"""Write one scan-like test mesh in every benchmarked file format."""

import argparse
from pathlib import Path

import numpy as np
import writers
from reference import vertex_normals
from surface import make_surface


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out_dir", type=Path)
    parser.add_argument("--triangles", type=int, default=2_000_000, help="approximate count")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--binary-only", action="store_true", help="skip the text formats")
    args = parser.parse_args()
    out: Path = args.out_dir
    out.mkdir(parents=True, exist_ok=True)

    rng = np.random.default_rng(args.seed)
    points, faces, uv = make_surface(args.triangles, rng)
    reverse = rng.random(len(faces)) < 0.1
    reverse[0] = True  # catches tools that just copy the first face's winding
    flipped = np.where(reverse[:, None], faces[:, ::-1], faces)

    np.savez(out / "mesh.npz", points=points, faces=faces, flipped=flipped)
    for name, triangles in (("mesh", faces), ("flipped", flipped)):
        writers.write_ply(out / f"{name}.ply", points, triangles)
        writers.write_stl(out / f"{name}.stl", points, triangles)
    writers.write_glb(out / "mesh.glb", points, faces)
    if not args.binary_only:
        normals = vertex_normals(points, faces, "area")
        writers.write_obj(out / "mesh.obj", points, faces)
        writers.write_obj_full(out / "full.obj", points, faces, uv, normals)
        writers.write_ply(out / "ascii.ply", points, faces, text=True)
        writers.write_stl(out / "ascii.stl", points, faces, text=True)
    print(f"{len(points)} vertices, {len(faces)} triangles, {reverse.sum()} reversed in flipped.*")


if __name__ == "__main__":
    main()
