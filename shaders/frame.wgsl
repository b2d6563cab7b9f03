// What every shader shares. The colour constants are put before it from `view::palette`.
//
// Positions are the mesh's, scaled by a power of two to about unit size.

struct Frame {
    clip_from_model: mat4x4f,
    view_from_model: mat3x3f,
    // The eye's position with w = 1, or without perspective the direction towards it with w = 0.
    eye: vec4f,
    // A plane's equation, which is positive where the model is cut away.
    section: vec4f,
    // The ground grid's middle, and the width of a cell.
    grid: vec4f,
    to_light: vec3f,
    map_strength: f32,
    size_px: vec2f,
    // Physical pixels in one point of the interface.
    px_per_point: f32,
    // The width of a pixel where clip w is 1.
    pixel_width: f32,
    vector_length: f32,
    // The tangent of half the field of view; zero without perspective.
    half_field: f32,
    // In radians.
    deviation_range: f32,
    green_sign: f32,
    map_space: u32,
    shows_colors: u32,
    // From the grid's middle to its edge.
    grid_cells: f32,
    z_is_up: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;

fn to_eye(position: vec3f) -> vec3f {
    return frame.eye.xyz - position * frame.eye.w;
}

fn beyond_section(position: vec3f) -> f32 {
    return dot(frame.section, vec4f(position, 1.0));
}

fn clip(position: vec3f) -> vec4f {
    return frame.clip_from_model * vec4f(position, 1.0);
}

// As `clip`, a little nearer, so that a line on a surface is not hidden by it.
fn clip_lifted(position: vec3f, pixels: f32) -> vec4f {
    return clip(position + normalize(to_eye(position)) * pixels * frame.pixel_width * abs(clip(position).w));
}

fn shifted(clipped: vec4f, offset_px: vec2f) -> vec4f {
    return clipped + vec4f(offset_px * 2.0 / frame.size_px * clipped.w, 0.0, 0.0);
}

// A unit vector, or zero where there is no direction.
fn direction(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-36));
}

// The target holds plain bytes, so that `normals` shading is stored with no curve.
fn srgb_from_linear(color: vec3f) -> vec3f {
    return select(1.055 * pow(max(color, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055, 12.92 * color, color <= vec3f(0.0031308));
}

fn linear_from_srgb(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}
