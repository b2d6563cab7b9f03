// Faces, and the loose lines and points that a file may hold.

// In the order of `view::Shading`.
const DIFFUSE = 0u;
const NORMALS = 1u;
const ORIENTATION = 2u;
const DEVIATION = 3u;
const ZEBRA = 4u;
const MATCAP = 5u;
const UV = 6u;
const TANGENTS = 7u;
override SHADING: u32;
// Whether the mesh has colours, textures or normal maps.
override DETAILED: bool;

// In the order of `Inside` in pipelines.rs.
const CLOSED = 0u;
const CUT_SOLID = 2u;
const SEE_THROUGH = 3u;
override INSIDE: u32;
override COARSE: bool;
// Faults in a coarser copy move towards the eye by about one of its cells.
override LIFTED: bool;
const LIFT = 0.015;

const AMBIENT = 0.1;
const PLAIN_GREY = vec4f(0.62, 0.62, 0.62, 1.0);

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
}

struct Detail {
    // For the heat map, the reference normal.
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
    @location(4) beyond: f32,
}

@vertex
fn plain_vertex(vertex: Vertex) -> Point {
    return Point(placed(vertex), vertex.normal, vertex.uv.xyxy, vec4f(), vec3f(), beyond_section(vertex.position));
}

@vertex
fn detailed_vertex(vertex: Vertex, detail: Detail) -> Point {
    return Point(placed(vertex), vertex.normal, vec4f(vertex.uv, detail.map_uv), detail.tangent, linear_from_srgb(detail.color.rgb), beyond_section(vertex.position));
}

// Each instance is one pixel of a square of nine, which makes sparse points large enough to see.
@vertex
fn loose_vertex(vertex: Vertex, detail: Detail, @builtin(instance_index) copy: u32) -> Point {
    let offset_px = vec2f(vec2u(copy + 1u, copy / 3u + 1u) % 3u) - 1.0;
    let clipped = shifted(clip_lifted(vertex.position, 2.0), offset_px);
    return Point(clipped, vertex.normal, vertex.uv.xyxy, vec4f(), linear_from_srgb(detail.color.rgb), beyond_section(vertex.position));
}

// Where two faces lie back to back, the one that faces the eye must win the depth test.
fn placed(vertex: Vertex) -> vec4f {
    let way = to_eye(vertex.position);
    let away = dot(vertex.normal, way) < 0.0;
    let lift = select(vec3f(), way * min(LIFT / length(way), 0.5), LIFTED);
    return clip(vertex.position + lift) * vec4f(1.0, 1.0, select(1.0, 0.999996, away), 1.0);
}

fn shading_normal(point: Point) -> vec3f {
    if !DETAILED {
        return direction(point.normal);
    }
    let texel = textureSample(normal_image, normal_sampler, image_uv(material.map_u, material.map_v, point.uvs.zw));
    return mapped_normal(texel.xyz, point.normal, point.tangent);
}

fn albedo(point: Point) -> vec4f {
    var own = vec4f(material.base_color, 1.0);
    if DETAILED {
        own *= vec4f(point.color, 1.0) * textureSample(color_image, color_sampler, image_uv(material.color_u, material.color_v, point.uvs.xy));
    }
    return select(PLAIN_GREY, own, frame.shows_colors != 0u);
}

fn lambert(normal: vec3f) -> f32 {
    return AMBIENT + (1.0 - AMBIENT) * max(dot(normal, frame.to_light), 0.0);
}

// Striped, so that it is told apart without its hue, and never so dark that it is missed.
fn back_face(pixel: vec2f, normal: vec3f) -> vec3f {
    let stripe = fract((pixel.x + pixel.y) / (9.0 * frame.px_per_point)) < 0.3;
    return BACK_FACE * (0.6 + 0.4 * abs(dot(normal, frame.to_light))) * select(1.0, 0.62, stripe);
}

// Hatched the other way from a back face, and far more faintly.
fn cut_face(pixel: vec2f) -> vec3f {
    return CUT * select(1.0, 0.9, fract((pixel.x - pixel.y) / (14.0 * frame.px_per_point)) < 0.12);
}

// Clearest where the surface turns away, which draws its outline.
fn ghost(normal: vec3f) -> vec4f {
    let slant = 1.0 - abs((frame.view_from_model * normal).z);
    return vec4f(GHOST, 0.06 + 0.3 * slant * slant);
}

@fragment
fn face_color(point: Point, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let meant_to_be_seen = front || (material.double_sided != 0u && SHADING != ORIENTATION);
    let normal = shading_normal(point) * select(1.0, -1.0, meant_to_be_seen && !front);
    let own = albedo(point);
    if DETAILED && SHADING == DIFFUSE && own.a < material.alpha_cutoff {
        discard;
    }
    if INSIDE != CLOSED && point.beyond > 0.0 {
        discard;
    }
    if INSIDE == SEE_THROUGH {
        return ghost(normal);
    }
    let is_cut = INSIDE == CUT_SOLID && !front;
    if SHADING == NORMALS {
        return vec4f(select(normal, frame.section.xyz, is_cut) * 0.5 + 0.5, 1.0);
    }
    var color = srgb_from_linear(own.rgb * lambert(normal));
    // Enough light to show the form, and little enough to leave a colour readable.
    let relief = 0.5 + 0.5 * abs(dot(normal, frame.to_light));
    if SHADING == ORIENTATION {
        color = FRONT_FACE * relief;
    } else if SHADING == DEVIATION {
        color = heat(direction(point.normal), direction(point.tangent.xyz)) * (0.6 + 0.4 * relief);
    } else if SHADING == ZEBRA {
        color = zebra(normal, point.clipped.xy);
    } else if SHADING == MATCAP {
        color = matcap(normal, point.clipped.xy);
    } else if SHADING == UV {
        color = checker(point.uvs.xy) * relief;
    } else if SHADING == TANGENTS {
        color = tangent_color(point.tangent, point.clipped.xy);
    }
    // A coarse triangle can tilt until its back shows, though the surface that it stands for does not.
    let only_tilted = COARSE && !LIFTED && dot(frame.view_from_model * direction(point.normal), view_ray(point.clipped.xy)) > -0.2;
    color = select(back_face(point.clipped.xy, normal), color, meant_to_be_seen || only_tilted);
    return vec4f(select(color, cut_face(point.clipped.xy), is_cut), 1.0);
}

@fragment
fn loose_color(point: Point) -> @location(0) vec4f {
    if point.beyond > 0.0 {
        discard;
    }
    let normal = direction(point.normal);
    let has_normal = dot(normal, normal) > 0.5;
    if SHADING == NORMALS {
        return vec4f(normal * 0.5 + 0.5, 1.0);
    }
    return vec4f(srgb_from_linear(point.color * select(1.0, lambert(normal), has_normal)), 1.0);
}
