// The faces and edges of the chosen finding. They are drawn twice: faintly through everything,
// and strongly where nothing hides them.

override OPACITY: f32;

@vertex
fn highlight_vertex(@location(0) position: vec3f) -> @builtin(position) vec4f {
    return clip_lifted(position, 2.0);
}

@fragment
fn highlight_color() -> @location(0) vec4f {
    return vec4f(HIGHLIGHT, OPACITY);
}
