// A material, and the normal that its map gives.

struct Material {
    base_color: vec3f,
    map_strength: f32,
    // Rows of the affine maps from a vertex's UV to each image's.
    color_u: vec3f,
    double_sided: u32,
    color_v: vec3f,
    alpha_cutoff: f32,
    map_u: vec3f,
    // Whether the pixels show the normal map to be in object space.
    looks_like_object_space: u32,
    map_v: vec3f,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var color_image: texture_2d<f32>;
@group(1) @binding(2) var color_sampler: sampler;
@group(1) @binding(3) var normal_image: texture_2d<f32>;
@group(1) @binding(4) var normal_sampler: sampler;

// In the order of `view::MapSpace`.
const AUTO_SPACE = 0u;
const TANGENT_SPACE = 1u;

// Images are stored top row first, and v points up.
fn image_uv(u: vec3f, v: vec3f, uv: vec2f) -> vec2f {
    return vec2f(dot(u, vec3f(uv, 1.0)), 1.0 - dot(v, vec3f(uv, 1.0)));
}

// MikkTSpace: the interpolated frame is used as it is, with no normalising, as bakers do.
fn mapped_normal(color: vec3f, normal: vec3f, tangent: vec4f) -> vec3f {
    let stored = (color * 2.0 - 1.0) * vec3f(1.0, frame.green_sign, 1.0);
    // No byte stands for zero, so a flat texel would otherwise lean by a third of a degree.
    let texel = select(stored, vec3f(0.0), abs(stored) < vec3f(1.1 / 255.0));
    let strength = material.map_strength * frame.map_strength;
    let bitangent = tangent.w * cross(normal, tangent.xyz);
    let in_frame = strength * (texel.x * tangent.xyz + texel.y * bitangent) + texel.z * normal;
    let uses_frame = frame.map_space == TANGENT_SPACE || (frame.map_space == AUTO_SPACE && material.looks_like_object_space == 0u);
    let mapped = select(mix(normal, texel, min(strength, 1.0)), in_frame, uses_frame);
    return direction(select(mapped, normal, strength == 0.0));
}
