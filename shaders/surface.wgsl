// Faces, and the loose lines and points that a file may hold.

// In the order of `view::Shading`.
const DIFFUSE = 0u;
const NORMALS = 1u;
const ORIENTATION = 2u;
override SHADING: u32;
// Whether the mesh has colours, textures or normal maps.
override DETAILED: bool;

const AMBIENT = 0.1;

struct Material {
    base_color: vec3f,
    map_strength: f32,
    // Rows of the affine maps from a vertex's UV to each image's.
    color_u: vec3f,
    double_sided: u32,
    color_v: vec3f,
    alpha_cutoff: f32,
    map_u: vec3f,
    map_v: vec3f,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var color_image: texture_2d<f32>;
@group(1) @binding(2) var color_sampler: sampler;
@group(1) @binding(3) var normal_image: texture_2d<f32>;
@group(1) @binding(4) var normal_sampler: sampler;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
}

struct Detail {
    @location(3) tangent: vec4f,
    @location(4) color: vec4f,
    @location(5) map_uv: vec2f,
}

struct Point {
    @builtin(position) clipped: vec4f,
    @location(0) normal: vec3f,
    // Of the colour texture, then of the normal map.
    @location(1) uvs: vec4f,
    @location(2) tangent: vec4f,
    @location(3) color: vec3f,
}

@vertex
fn plain_vertex(vertex: Vertex) -> Point {
    return Point(placed(vertex), vertex.normal, vertex.uv.xyxy, vec4f(), vec3f());
}

@vertex
fn detailed_vertex(vertex: Vertex, detail: Detail) -> Point {
    return Point(placed(vertex), vertex.normal, vec4f(vertex.uv, detail.map_uv), detail.tangent, linear_from_srgb(detail.color.rgb));
}

// Each instance is one pixel of a square of nine, which makes sparse points large enough to see.
@vertex
fn loose_vertex(vertex: Vertex, detail: Detail, @builtin(instance_index) copy: u32) -> Point {
    let offset_px = vec2f(vec2u(copy + 1u, copy / 3u + 1u) % 3u) - 1.0;
    let clipped = shifted(clip_lifted(vertex.position, 2.0), offset_px);
    return Point(clipped, vertex.normal, vertex.uv.xyxy, vec4f(), linear_from_srgb(detail.color.rgb));
}

// Where two faces lie back to back, the one that faces the eye must win the depth test.
fn placed(vertex: Vertex) -> vec4f {
    let away = dot(vertex.normal, to_eye(vertex.position)) < 0.0;
    return clip(vertex.position) * vec4f(1.0, 1.0, select(1.0, 0.999996, away), 1.0);
}

// Images are stored top row first, and v points up.
fn image_uv(u: vec3f, v: vec3f, uv: vec2f) -> vec2f {
    return vec2f(dot(u, vec3f(uv, 1.0)), 1.0 - dot(v, vec3f(uv, 1.0)));
}

// MikkTSpace: the interpolated frame is used as it is, with no normalising, as bakers do.
fn shading_normal(point: Point) -> vec3f {
    if !DETAILED {
        return direction(point.normal);
    }
    let texel = textureSample(normal_image, normal_sampler, image_uv(material.map_u, material.map_v, point.uvs.zw)).xyz * 2.0 - 1.0;
    let strength = material.map_strength * frame.map_strength;
    let bitangent = point.tangent.w * cross(point.normal, point.tangent.xyz);
    let mapped = strength * (texel.x * point.tangent.xyz + texel.y * bitangent) + texel.z * point.normal;
    return direction(select(mapped, point.normal, strength == 0.0));
}

fn albedo(point: Point) -> vec4f {
    if !DETAILED {
        return vec4f(material.base_color, 1.0);
    }
    let texel = textureSample(color_image, color_sampler, image_uv(material.color_u, material.color_v, point.uvs.xy));
    return vec4f(material.base_color * point.color, 1.0) * texel;
}

fn lambert(normal: vec3f) -> f32 {
    return AMBIENT + (1.0 - AMBIENT) * max(dot(normal, frame.to_light), 0.0);
}

// Striped, so that it is told apart without its hue, and never so dark that it is missed.
fn back_face(pixel: vec2f, normal: vec3f) -> vec3f {
    let stripe = fract((pixel.x + pixel.y) / (9.0 * frame.px_per_point)) < 0.3;
    return BACK_FACE * (0.6 + 0.4 * abs(dot(normal, frame.to_light))) * select(1.0, 0.62, stripe);
}

@fragment
fn face_color(point: Point, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let meant_to_be_seen = front || (material.double_sided != 0u && SHADING != ORIENTATION);
    let normal = shading_normal(point) * select(1.0, -1.0, meant_to_be_seen && !front);
    let own = albedo(point);
    if DETAILED && SHADING == DIFFUSE && own.a < material.alpha_cutoff {
        discard;
    }
    if SHADING == NORMALS {
        return vec4f(normal * 0.5 + 0.5, 1.0);
    }
    var color: vec3f;
    if SHADING == ORIENTATION {
        color = FRONT_FACE * (0.45 + 0.55 * abs(dot(normal, frame.to_light)));
    } else {
        color = srgb_from_linear(own.rgb * lambert(normal));
    }
    return vec4f(select(back_face(point.clipped.xy, normal), color, meant_to_be_seen), 1.0);
}

@fragment
fn loose_color(point: Point) -> @location(0) vec4f {
    let normal = direction(point.normal);
    let has_normal = dot(normal, normal) > 0.5;
    if SHADING == NORMALS {
        return vec4f(normal * 0.5 + 0.5, 1.0);
    }
    return vec4f(srgb_from_linear(point.color * select(1.0, lambert(normal), has_normal)), 1.0);
}
