//! The kinds of finding, and how each is put in words.

use serde::Serialize;

use crate::error::printable;
use crate::mesh::Mesh;
use crate::topology::Edges;
use crate::wording::counted;

/// How much a finding matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The model shades wrongly.
    Error,
    /// It may trouble other tools.
    Warning,
    /// It is often intended.
    Note,
}

/// What was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Kind {
    InvertedFaces,
    OpposedNormals,
    InvalidNormals,
    InvalidPositions,
    NonOrientable,
    NonManifoldEdges,
    DegenerateFaces,
    DuplicateFaces,
    UncertainOrientation,
    OpenEdges,
    TwoSidedFaces,
    NestedShells,
    MirroredUvs,
    DirectxMapInGltf,
    NotANormalMap,
    GammaEncoded,
    PointsInward,
    NotUnitLength,
    MapWithoutUvs,
    TangentsDisagree,
    DirectxMap,
    TwoChannelMap,
    ObjectSpaceMap,
}

struct Description {
    severity: Severity,
    /// What follows a count of one, and of several.
    sentence: [&'static str; 2],
    explanation: &'static str,
}

impl Kind {
    fn description(self) -> Description {
        use Severity::{Error, Note, Warning};
        let (severity, sentence, explanation) = match self {
            Self::InvertedFaces => (
                Error,
                ["face points inward", "faces point inward"],
                "Their corners run the wrong way round, so they shade dark or vanish when culled. Fix reverses them.",
            ),
            Self::OpposedNormals => (
                Error,
                ["stored normal points against its face", "stored normals point against their faces"],
                "The winding is right, but the file's normals light the surface from behind. Fix turns them.",
            ),
            Self::InvalidNormals => (
                Error,
                ["stored normal is zero or not a number", "stored normals are zero or not numbers"],
                "They shade black in most programs. Fix computes them from the faces.",
            ),
            Self::InvalidPositions => (
                Error,
                ["vertex has a coordinate that is not finite", "vertices have coordinates that are not finite"],
                "Their faces cannot be drawn, and the lost positions cannot be recovered. Export the model again.",
            ),
            Self::NonOrientable => (
                Warning,
                ["face is on a one-sided surface", "faces are on a one-sided surface"],
                "As on a Möbius strip, no winding suits all of them. Cut the surface, or make it two-sided.",
            ),
            Self::NonManifoldEdges => (
                Warning,
                ["edge has more than two faces", "edges have more than two faces"],
                "Parts touch or cross there. Slicers and subdivision may fail on them.",
            ),
            Self::DegenerateFaces => (
                Warning,
                ["face has no area", "faces have no area"],
                "Their corners coincide or lie on a line, so they have no normal of their own.",
            ),
            Self::DuplicateFaces => (
                Warning,
                ["face repeats another", "faces repeat others"],
                "They lie on the same vertices, wound the same way, and may flicker.",
            ),
            Self::UncertainOrientation => (
                Warning,
                ["face could point either way", "faces could point either way"],
                "Nothing shows which side is the front, as with a lone sheet. Fix leaves them as they are.",
            ),
            Self::OpenEdges => (
                Note,
                ["edge is open", "edges are open"],
                "They have a face on one side only: the rim of a sheet, or a hole. A model for printing should have none.",
            ),
            Self::TwoSidedFaces => (
                Note,
                ["face lies back to back with another", "faces lie back to back"],
                "This is how a sheet is made visible from both sides, and how solids touch. Fix leaves them as they are.",
            ),
            Self::NestedShells => (
                Note,
                ["solid lies inside another", "solids lie inside others"],
                "If they were meant as cavities, choose to treat nested shells as cavities.",
            ),
            Self::DirectxMapInGltf => (
                Error,
                [
                    "normal map is DirectX, but glTF requires OpenGL",
                    "normal maps are DirectX, but glTF requires OpenGL",
                ],
                "Bumps are lit as dents from above and below. Flip the green channel of the image.",
            ),
            Self::NotANormalMap => (
                Error,
                ["texel does not hold a normal", "texels do not hold normals"],
                "The image is a picture or a height map. A height map can be made into a normal map.",
            ),
            Self::GammaEncoded => (
                Error,
                ["texel is gamma-encoded", "texels are gamma-encoded"],
                "The map was saved as sRGB colour, so every normal leans up and to the right. Undo the gamma.",
            ),
            Self::PointsInward => (
                Error,
                ["texel points into the surface", "texels point into the surface"],
                "They shade black. A bake met back faces, or the blue channel is inverted. Rebuild Z.",
            ),
            Self::NotUnitLength => (
                Warning,
                ["texel is not of unit length", "texels are not of unit length"],
                "The map was painted, resized or heavily compressed. Renormalise it.",
            ),
            Self::MapWithoutUvs => (
                Warning,
                ["face has a normal map but no UVs", "faces have a normal map but no UVs"],
                "Without texture coordinates the map has no effect. Unwrap the model.",
            ),
            Self::TangentsDisagree => (
                Warning,
                [
                    "face has stored tangents that disagree with its UVs",
                    "faces have stored tangents that disagree with their UVs",
                ],
                "The map is lit from the wrong side there. Export the tangents again, or leave them out.",
            ),
            Self::DirectxMap => (
                Note,
                ["normal map is DirectX", "normal maps are DirectX"],
                "That suits Unreal and 3ds Max. For Blender, Unity, Godot or glTF, flip the green channel.",
            ),
            Self::TwoChannelMap => (
                Note,
                ["texel stores only x and y", "texels store only x and y"],
                "Engines that expect this compute z themselves, as is done here. For others, rebuild Z.",
            ),
            Self::ObjectSpaceMap => (
                Note,
                ["texel holds an object-space normal", "texels hold object-space normals"],
                "The vectors are in the model's axes. Most engines, and glTF, expect tangent space.",
            ),
            Self::MirroredUvs => (
                Note,
                ["face has mirrored UVs", "faces have mirrored UVs"],
                "Text reads backwards there, and a normal map needs tangents that carry the mirroring.",
            ),
        };
        Description { severity, sentence, explanation }
    }

    /// How much it matters.
    pub fn severity(self) -> Severity {
        self.description().severity
    }

    /// Whether the repair mends it.
    pub fn is_repaired(self) -> bool {
        matches!(self, Self::InvertedFaces | Self::OpposedNormals | Self::InvalidNormals)
    }

    /// What it means for the model, and what to do about it.
    pub fn explanation(self) -> &'static str {
        self.description().explanation
    }
}

/// One kind of fault, with all the places that have it.
#[derive(Debug, Clone, PartialEq)]
pub struct Finding {
    /// What was found.
    pub kind: Kind,
    /// How many faces, edges, normals or shells have it, as its message says.
    pub count: usize,
    /// The mesh's faces that have it or touch it, in order.
    pub faces: Vec<u32>,
    /// The same faces by their numbers in the file, which count an instanced face once.
    pub file_faces: Vec<u32>,
    /// For a finding about edges: a corner from which each leaves.
    pub edges: Vec<u32>,
    /// For a finding about a model's maps: their names.
    pub images: Vec<String>,
}

impl Finding {
    pub(crate) fn counting(kind: Kind, count: usize) -> Self {
        Self { kind, count, faces: Vec::new(), file_faces: Vec::new(), edges: Vec::new(), images: Vec::new() }
    }

    pub(crate) fn on_faces(kind: Kind, mesh: &Mesh, faces: Vec<u32>) -> Self {
        let file_faces = mesh.file_faces(&faces);
        Self { kind, count: file_faces.len(), faces, file_faces, ..Self::counting(kind, 0) }
    }

    pub(crate) fn on_edges(kind: Kind, mesh: &Mesh, all: &Edges, edges: &[u32]) -> Self {
        let half_edges = edges.iter().flat_map(|&edge| all.cycle(edge as usize));
        let mut faces: Vec<u32> = half_edges.map(|half_edge| mesh.polygons.face_of(half_edge) as u32).collect();
        faces.sort_unstable();
        faces.dedup();
        let stands_for_its_part = mesh.in_first_instance(|instance| &instance.faces);
        let count =
            edges.iter().filter(|&&edge| stands_for_its_part(mesh.polygons.face_of(edge as usize) as u32)).count();
        Self { count: count.max(edges.len().min(1)), edges: edges.to_vec(), ..Self::on_faces(kind, mesh, faces) }
    }

    /// A plain sentence, such as "2 faces point inward".
    pub fn message(&self) -> String {
        let [one, many] = self.kind.description().sentence;
        let images =
            if self.images.is_empty() { String::new() } else { format!(": {}", printable(&self.images.join(", "))) };
        counted(self.count, one, many) + &images
    }
}
