// Hard edges, and marked faces and edges. Those are drawn twice: faintly through everything, and
// strongly where nothing hides them. Also the ground grid.

override RED = 0.0;
override GREEN = 0.0;
override BLUE = 0.0;
override OPACITY = 1.0;
override IS_CUT = false;

struct Marked {
    @builtin(position) clipped: vec4f,
    @location(0) beyond: f32,
}

@vertex
fn highlight_vertex(@location(0) position: vec3f) -> Marked {
    return Marked(clip_lifted(position, 2.5), beyond_section(position));
}

@fragment
fn highlight_color(point: Marked) -> @location(0) vec4f {
    if IS_CUT && point.beyond > 0.0 {
        discard;
    }
    return vec4f(RED, GREEN, BLUE, OPACITY);
}

struct GridPoint {
    @builtin(position) clipped: vec4f,
    // From −1 to 1 across the grid.
    @location(0) place: vec2f,
}

// Each instance is one of the grid's two directions.
@vertex
fn grid_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) turned: u32) -> GridPoint {
    let along = vec2f(f32(index / 2u) / frame.grid_cells - 1.0, f32(index % 2u) * 2.0 - 1.0);
    let place = select(along, along.yx, turned == 1u);
    let offset = select(vec3f(place.x, 0.0, place.y), vec3f(place, 0.0), frame.z_is_up != 0u);
    return GridPoint(clip(frame.grid.xyz + offset * frame.grid.w * frame.grid_cells), place);
}

@fragment
fn grid_color(point: GridPoint) -> @location(0) vec4f {
    return vec4f(GRID, 0.5 * saturate(1.6 - 1.6 * length(point.place)));
}
