// Copies the model's picture into the window. egui could paint it, but its shader costs a software
// rasteriser several times as much as drawing the model does.

@group(0) @binding(0) var picture: texture_2d<f32>;

struct Texel {
    @builtin(position) clipped: vec4f,
    @location(0) place: vec2f,
}

// One triangle that covers the viewport.
@vertex
fn picture_vertex(@builtin(vertex_index) index: u32) -> Texel {
    let uv = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0;
    return Texel(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv * vec2f(textureDimensions(picture)));
}

@fragment
fn picture_color(texel: Texel) -> @location(0) vec4f {
    return vec4f(textureLoad(picture, vec2i(texel.place), 0).rgb, 1.0);
}
