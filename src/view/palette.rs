//! The colours with a meaning, as sRGB bytes. The shaders and the legend both take them from here.

pub type Rgb = [u8; 3];

pub const GROUND: Rgb = [27, 30, 36];
/// Means "wrong", and nothing else.
pub const BACK_FACE: Rgb = [235, 52, 48];
pub const FRONT_FACE: Rgb = [84, 140, 236];
pub const WIRE: Rgb = [16, 20, 28];
pub const VERTEX_VECTOR: Rgb = [30, 190, 235];
pub const FACE_VECTOR: Rgb = [70, 205, 90];
pub const CORNER_VECTOR: Rgb = [175, 120, 255];
pub const HIGHLIGHT: Rgb = [255, 225, 70];
/// The x, y and z axes. X is orange so that red keeps its one meaning.
pub const AXES: [Rgb; 3] = [[240, 150, 70], [120, 200, 100], [95, 155, 250]];

/// The colours that shaders use, by their names there.
pub const FOR_SHADERS: &[(&str, Rgb)] = &[
    ("BACK_FACE", BACK_FACE),
    ("FRONT_FACE", FRONT_FACE),
    ("WIRE", WIRE),
    ("VERTEX_VECTOR", VERTEX_VECTOR),
    ("FACE_VECTOR", FACE_VECTOR),
    ("CORNER_VECTOR", CORNER_VECTOR),
    ("HIGHLIGHT", HIGHLIGHT),
];
