//! What is drawn, and how.

use clap::{ArgAction, Args, ValueEnum};
use glam::Vec3;

use super::{Section, palette};
use crate::options::{number_in, numbers, on_or_off};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, ValueEnum)]
pub enum Cull {
    /// Draw both sides, the back in red
    #[default]
    None,
    /// Drop back faces, as a game does
    Back,
    /// Drop front faces, to see inside
    Front,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, ValueEnum)]
pub enum Vectors {
    /// No vectors
    #[default]
    None,
    /// The shading normal at each vertex; several where edges are hard
    Vertex,
    /// The normal that each face's winding gives, at its middle
    Face,
    /// The shading normal at each corner, drawn just inside its face
    Corner,
    /// The tangent, bitangent and normal at each corner
    TangentFrame,
    /// The normal that the normal map gives, at points across the faces
    Mapped,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Detail {
    /// A coarser copy while the camera moves, if frames would be slow; every triangle at rest
    Adaptive,
    /// Every triangle, in every frame
    Full,
}

#[derive(Debug, Clone, Copy, PartialEq, Args)]
#[command(next_help_heading = "Picture")]
pub struct Settings {
    /// Which side of the faces is dropped
    #[arg(long, value_enum, default_value_t)]
    pub cull: Cull,
    /// Which normals are drawn as lines
    #[arg(long, value_enum, default_value_t)]
    pub vectors: Vectors,
    /// The vectors' length, as a multiple of the usual
    #[arg(long, value_name = "TIMES", default_value_t = 1.0, value_parser = number_in(0.1, 10.0))]
    pub vector_length: f32,
    /// Draw the polygons' edges
    #[arg(long)]
    pub wireframe: bool,
    /// Draw the edges across which the normals jump
    #[arg(long)]
    pub hard_edges: bool,
    /// Cut away everything beyond a plane: `z=0` removes z > 0, `-z=0` the rest, and `view=0` the near half
    #[arg(long, value_name = "AXIS=VALUE", allow_hyphen_values = true)]
    pub section: Option<Section>,
    /// Draw the model as a ghost, and only its faults in full
    #[arg(long)]
    pub see_through: bool,
    /// How much of the model a moving frame draws [default: adaptive in the viewer, full in `render`]
    #[arg(long, value_enum)]
    pub detail: Option<Detail>,
    /// The angle at the top of the `deviation` heat map [default: to suit the model]
    #[arg(long, value_name = "DEG", value_parser = number_in(0.001, 180.0))]
    pub deviation_range: Option<f32>,
    /// Direction towards one fixed light, in file axes [default: it follows the camera]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = direction)]
    pub light: Option<Vec3>,
    /// Direction towards the light that follows the camera: right, up, and towards the viewer
    #[arg(long = "headlight", value_name = "X,Y,Z", default_value = "-0.36,0.48,0.8", allow_hyphen_values = true, value_parser = direction)]
    pub light_in_view: Vec3,
    /// `#rrggbb`, `black`, `white` or `transparent`
    #[arg(long, value_name = "COLOUR", value_parser = color)]
    pub background: Option<[u8; 4]>,
    /// Smooth the edges of the picture
    #[arg(long, value_name = "on|off", default_value = "on", action = ArgAction::Set, value_parser = on_or_off)]
    pub antialias: bool,
}

impl Settings {
    /// Puts the light over this point of a unit ball that is seen from the camera.
    pub fn aim_light(&mut self, spot: glam::Vec2) {
        let spot = spot.clamp_length_max(1.0);
        (self.light, self.light_in_view) = (None, spot.extend((1.0 - spot.length_squared()).max(0.0).sqrt()));
    }

    pub fn background(&self) -> [u8; 4] {
        let [red, green, blue] = palette::GROUND;
        self.background.unwrap_or([red, green, blue, 255])
    }
}

impl Default for Settings {
    fn default() -> Self {
        crate::options::defaults()
    }
}

fn direction(text: &str) -> Result<Vec3, &'static str> {
    numbers(text)
        .and_then(|numbers| glam::DVec3::from(numbers).as_vec3().try_normalize())
        .ok_or("expected three numbers, not all zero, as in 1,2,-1")
}

fn color(text: &str) -> Result<[u8; 4], &'static str> {
    let digits = match text.to_lowercase().as_str() {
        "transparent" => return Ok([0; 4]),
        "black" => "000".to_owned(),
        "white" => "fff".to_owned(),
        "grey" | "gray" => "808080".to_owned(),
        other => other.trim_start_matches('#').to_owned(),
    };
    let digits = if digits.len() == 3 { digits.chars().flat_map(|digit| [digit; 2]).collect() } else { digits };
    let value = u32::from_str_radix(&digits, 16).ok().filter(|_| digits.len() == 6);
    value
        .map(|value| (value << 8 | 255).to_be_bytes())
        .ok_or("expected `#rrggbb`, `black`, `white`, `grey` or `transparent`")
}
