//! The colours with a meaning, as sRGB bytes. The shaders and the legend both take them from here.

pub type Rgb = [u8; 3];

pub const GROUND: Rgb = [27, 30, 36];
pub const LIGHT_GROUND: Rgb = [176, 186, 202];
/// Means "wrong", and nothing else.
pub const BACK_FACE: Rgb = [235, 52, 48];
pub const FRONT_FACE: Rgb = [84, 140, 236];
pub const WIRE: Rgb = [16, 20, 28];
pub const VERTEX_VECTOR: Rgb = [30, 190, 235];
pub const FACE_VECTOR: Rgb = [70, 205, 90];
pub const CORNER_VECTOR: Rgb = [175, 120, 255];
pub const HIGHLIGHT: Rgb = [255, 225, 70];
pub const SELECTED: Rgb = [0, 235, 200];
pub const CUT: Rgb = [205, 180, 130];
pub const GHOST: Rgb = [120, 150, 195];
pub const GRID: Rgb = [105, 115, 138];
pub const MAPPED_VECTOR: Rgb = [250, 130, 210];
pub const HARD_EDGE: Rgb = [255, 150, 30];
/// The heat map, from no error to the most. Its lightness rises throughout, and it has no red.
pub const HEAT: [Rgb; 4] = [[62, 42, 128], [40, 125, 175], [70, 195, 130], [250, 232, 60]];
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
    ("CUT", CUT),
    ("GHOST", GHOST),
    ("GRID", GRID),
    ("MAPPED_VECTOR", MAPPED_VECTOR),
    ("TANGENT", AXES[0]),
    ("BITANGENT", AXES[1]),
    ("NORMAL", AXES[2]),
    ("HEAT_0", HEAT[0]),
    ("HEAT_1", HEAT[1]),
    ("HEAT_2", HEAT[2]),
    ("HEAT_3", HEAT[3]),
];

/// The heat map's colour at a share of its range.
pub fn heat(share: f32) -> Rgb {
    let step = share.clamp(0.0, 1.0) * 3.0;
    let low = (step as usize).min(2);
    std::array::from_fn(|k| {
        (f32::from(HEAT[low][k]) + (f32::from(HEAT[low + 1][k]) - f32::from(HEAT[low][k])) * (step - low as f32)) as u8
    })
}
