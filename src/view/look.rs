//! How one side of the picture is shaded.

use clap::{ArgAction, Args, ValueEnum};

use crate::normals::{Method, NormalOptions, TangentSource};
use crate::options::{number_in, on_or_off};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, ValueEnum)]
pub enum Shading {
    /// Lambert light on the model's own colours
    #[default]
    Diffuse,
    /// The shading normal's x, y and z as red, green and blue
    Normals,
    /// Front faces blue and back faces red, whatever the material
    Orientation,
    /// A heat map of the angle from reference normals
    Deviation,
    /// Reflected stripes, which bend at every ripple
    Zebra,
    /// A glossy studio look, whose highlights show dents
    Matcap,
    /// A checker laid out by the UVs, to show stretching and seams
    Uv,
    /// The tangent's x, y and z as colour, with dots where UVs are mirrored
    Tangents,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum MapSpace {
    /// Tangent space, unless the pixels show an object-space map
    #[default]
    Auto,
    /// N' = x T + y B + z N: the texel is relative to the surface
    Tangent,
    /// The texel is the normal, in the model's own axes
    Object,
    /// Replace the normal by a tangent-space texel, with no frame: wrong on every face but one
    Naive,
}

#[derive(Debug, Clone, Copy, PartialEq, Args)]
#[command(next_help_heading = "Shading")]
pub struct Look {
    /// What the surface's colour shows
    #[arg(long, value_enum, default_value_t)]
    pub shading: Shading,
    /// What `deviation` measures from [default: the true normals, else the stored ones, else the faces']
    #[arg(long, value_enum, value_name = "METHOD", hide_possible_values = true)]
    pub reference: Option<Method>,
    /// Whether the model's own colours and textures show
    #[arg(long, value_name = "on|off", default_value = "on", action = ArgAction::Set, value_parser = on_or_off)]
    pub colours: bool,
    /// Whether normal maps are applied
    #[arg(long, value_name = "on|off", default_value = "on", action = ArgAction::Set, value_parser = on_or_off)]
    pub normal_maps: bool,
    /// Scales the normal maps' slopes
    #[arg(long, value_name = "TIMES", default_value_t = 1.0, value_parser = number_in(0.0, 10.0))]
    pub map_strength: f32,
    /// Read green the other way up, as for a DirectX map
    #[arg(long, value_name = "on|off", default_value = "off", action = ArgAction::Set, value_parser = on_or_off)]
    pub flip_green: bool,
    /// What a texel's vector is relative to
    #[arg(long, value_enum, default_value_t)]
    pub map_space: MapSpace,
    /// Where tangent frames come from
    #[arg(long, value_enum, default_value_t)]
    pub tangents: TangentSource,
    #[command(flatten)]
    pub normals: NormalOptions,
}

impl Default for Look {
    fn default() -> Self {
        crate::options::defaults()
    }
}
