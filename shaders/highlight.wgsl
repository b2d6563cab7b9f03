// Hard edges, and the faces and edges of the chosen finding. Those are drawn twice: faintly through
// everything, and strongly where nothing hides them.

override OPACITY: f32;
override IS_HARD_EDGE: bool;

@vertex
fn highlight_vertex(@location(0) position: vec3f) -> @builtin(position) vec4f {
    return clip_lifted(position, 2.5);
}

@fragment
fn highlight_color() -> @location(0) vec4f {
    return vec4f(select(HIGHLIGHT, HARD_EDGE, IS_HARD_EDGE), OPACITY);
}
