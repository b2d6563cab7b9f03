// Normal vectors and the wireframe, read straight from the buffers that the faces are drawn from.

// In the order of `view::Vectors`.
const VERTEX = 1u;
const FACE = 2u;
const CORNER = 3u;
const TANGENT_FRAME = 4u;
const MAPPED = 5u;
override VECTORS: u32;

struct Batch {
    // By kind of vector: how many there are, and a step with no factor in common with that.
    counts: vec4u,
    steps: vec4u,
    // Where in `indices` the polygons' corners begin, and the table of each polygon's first corner.
    corners_at: u32,
    // Zero when all are triangles.
    starts_at: u32,
    // The table of where each material's triangles begin.
    draws_at: u32,
}

struct Vertex {
    position: array<f32, 3>,
    normal: array<f32, 3>,
    uv: array<f32, 2>,
}

struct Detail {
    tangent: array<f32, 4>,
    color: u32,
    map_uv: array<f32, 2>,
}

@group(2) @binding(0) var<uniform> batch: Batch;
@group(2) @binding(1) var<storage> vertices: array<Vertex>;
@group(2) @binding(2) var<storage> indices: array<u32>;
@group(2) @binding(3) var<storage> details: array<Detail>;

struct Tinted {
    @builtin(position) clipped: vec4f,
    @location(0) color: vec4f,
    @location(1) beyond: f32,
}

fn position_of(vertex: u32) -> vec3f {
    let stored = vertices[vertex].position;
    return vec3f(stored[0], stored[1], stored[2]);
}

fn normal_of(vertex: u32) -> vec3f {
    let stored = vertices[vertex].normal;
    return vec3f(stored[0], stored[1], stored[2]);
}

fn tangent_of(vertex: u32) -> vec4f {
    let stored = details[vertex].tangent;
    return vec4f(stored[0], stored[1], stored[2], stored[3]);
}

fn vertex_of(corner: u32) -> u32 {
    return indices[batch.corners_at + corner];
}

// A face's first corner and its number of corners.
fn span_of(face: u32) -> vec2u {
    if batch.starts_at == 0u {
        return vec2u(face * 3u, 3u);
    }
    let first = indices[batch.starts_at + face];
    return vec2u(first, indices[batch.starts_at + face + 1u] - first);
}

fn face_of(corner: u32) -> u32 {
    if batch.starts_at == 0u {
        return corner / 3u;
    }
    var low = 0u;
    var high = batch.counts[FACE];
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if indices[batch.starts_at + middle] <= corner {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

// The position of the corner so many steps on round its face.
fn position_after(corner: u32, span: vec2u, steps: u32) -> vec3f {
    return position_of(vertex_of(span.x + (corner - span.x + steps) % max(span.y, 1u)));
}

struct Arrow {
    foot: vec3f,
    along: vec3f,
    color: vec3f,
}

fn face_arrow(face: u32) -> Arrow {
    let span = span_of(face);
    let first = position_after(span.x, span, 0u);
    var newell = vec3f();
    var sum = vec3f();
    for (var k = 1u; k < span.y; k++) {
        let spoke = position_after(span.x, span, k) - first;
        newell += cross(spoke, position_after(span.x, span, k + 1u) - first);
        sum += spoke;
    }
    return Arrow(first + sum / f32(max(span.y, 1u)), direction(newell), FACE_VECTOR);
}

fn corner_arrow(corner: u32) -> Arrow {
    let span = span_of(face_of(corner));
    let neighbours = position_after(corner, span, 1u) + position_after(corner, span, span.y - 1u);
    let vertex = vertex_of(corner);
    return Arrow(mix(position_of(vertex), neighbours * 0.5, 0.22), normal_of(vertex), CORNER_VECTOR);
}

fn frame_arrow(corner: u32, axis: u32) -> Arrow {
    let normal = corner_arrow(corner);
    let tangent = tangent_of(vertex_of(corner));
    let along = mat3x3f(tangent.xyz, tangent.w * cross(normal.along, tangent.xyz), normal.along);
    return Arrow(normal.foot, along[axis], mat3x3f(TANGENT, BITANGENT, NORMAL)[axis]);
}

// Points from a sequence that fills a cube evenly: one coordinate picks a triangle, and two a place in it.
fn mapped_arrow(number: u32, draw: u32) -> Arrow {
    let spread = vec3f((number + 1u) * vec3u(0xd1b54a33u, 0xabc98389u, 0x8cb92ba7u) >> vec3u(8u)) / 16777216.0;
    let first = indices[batch.draws_at + draw];
    let corner = first + 3u * u32(spread.x * f32((indices[batch.draws_at + draw + 1u] - first) / 3u));
    let place = select(spread.yz, 1.0 - spread.yz, spread.y + spread.z > 1.0);
    let weights = vec3f(1.0 - place.x - place.y, place);
    var foot = vec3f();
    var normal = vec3f();
    var tangent = vec4f();
    var uv = vec2f();
    for (var k = 0u; k < 3u; k++) {
        let vertex = indices[corner + k];
        foot += weights[k] * position_of(vertex);
        normal += weights[k] * normal_of(vertex);
        tangent += weights[k] * tangent_of(vertex);
        uv += weights[k] * vec2f(details[vertex].map_uv[0], details[vertex].map_uv[1]);
    }
    let texel = textureSampleLevel(normal_image, normal_sampler, image_uv(material.map_u, material.map_v, uv), 0.0);
    return Arrow(foot, mapped_normal(texel.xyz, normal, tangent), MAPPED_VECTOR);
}

// Six vertices make one vector: a thin, tapering strip that faces the screen.
//
// Stepping through the vectors by a coprime stride visits each once, in a scattered order. Drawing
// only the first so many thins them evenly, and those already shown stay as more are added.
@vertex
fn vector_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Tinted {
    let kind = min(VECTORS, CORNER);
    let item = (index / 6u * batch.steps[kind]) % batch.counts[kind];
    var arrow: Arrow;
    if VECTORS == FACE {
        arrow = face_arrow(item);
    } else if VECTORS == CORNER {
        arrow = corner_arrow(item);
    } else if VECTORS == TANGENT_FRAME {
        arrow = frame_arrow(item, instance);
    } else if VECTORS == MAPPED {
        arrow = mapped_arrow(index / 6u, instance);
    } else {
        arrow = Arrow(position_of(item), normal_of(item), VERTEX_VECTOR);
    }
    let foot = clip_lifted(arrow.foot, 1.5);
    let tip = clip_lifted(arrow.foot + arrow.along * frame.vector_length, 1.5);
    let across = direction(vec3f((tip.xy * foot.w - foot.xy * tip.w) * frame.size_px, 0.0)).yx * vec2f(-1.0, 1.0);
    let at_tip = ((0x32u >> (index % 6u)) & 1u) == 1u;
    let side = f32((0x2cu >> (index % 6u)) & 1u) * 2.0 - 1.0;
    let half_width_px = select(1.0, 0.55, at_tip) * frame.px_per_point;
    let color = select(arrow.color * 0.75, mix(arrow.color, vec3f(1.0), 0.35), at_tip);
    return Tinted(shifted(select(foot, tip, at_tip), across * side * half_width_px), vec4f(color, 1.0), beyond_section(arrow.foot));
}

// Two vertices make the edge that leaves one corner. Short edges fade, or a dense mesh would turn black.
@vertex
fn wire_vertex(@builtin(vertex_index) index: u32) -> Tinted {
    let span = span_of(face_of(index / 2u));
    let here = position_after(index / 2u, span, index % 2u);
    let there = position_after(index / 2u, span, 1u - index % 2u);
    let clipped = clip_lifted(here, 2.0);
    let length_px = distance(here, there) / (frame.pixel_width * abs(clipped.w));
    return Tinted(clipped, vec4f(WIRE, clamp(length_px / 24.0, 0.02, 0.6)), beyond_section(here));
}

@fragment
fn tint(point: Tinted) -> @location(0) vec4f {
    if point.beyond > 0.0 {
        discard;
    }
    return point.color;
}
