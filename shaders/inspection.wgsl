// Shadings that reveal more than light does. Each gives an sRGB colour.

// The way from a pixel to the eye, in the camera's axes.
fn view_ray(pixel: vec2f) -> vec3f {
    let from_middle = (pixel - frame.size_px * 0.5) * vec2f(-1.0, 1.0) / (frame.size_px.y * 0.5);
    return normalize(vec3f(from_middle * frame.half_field, 1.0));
}

fn heat(normal: vec3f, reference: vec3f) -> vec3f {
    let angle = atan2(length(cross(normal, reference)), dot(normal, reference));
    let step = clamp(angle / frame.deviation_range, 0.0, 1.0) * 3.0;
    return mix(mix(mix(HEAT_0, HEAT_1, saturate(step)), HEAT_2, saturate(step - 1.0)), HEAT_3, saturate(step - 2.0));
}

// The reflection of a room whose walls carry level stripes.
fn zebra(normal: vec3f, pixel: vec2f) -> vec3f {
    let mirrored = reflect(-view_ray(pixel), frame.view_from_model * normal);
    let wave = sin(asin(clamp(mirrored.y, -1.0, 1.0)) * 20.0);
    return vec3f(mix(0.1, 0.95, saturate(0.5 + wave / max(fwidth(wave), 1e-4))));
}

// A glossy ball under two lamps and a sky, looked up by the reflected ray.
fn matcap(normal: vec3f, pixel: vec2f) -> vec3f {
    let facing = frame.view_from_model * normal;
    let mirrored = reflect(-view_ray(pixel), facing);
    let key = smoothstep(0.88, 0.93, dot(mirrored, vec3f(-0.5, 0.62, 0.6)));
    let rim = smoothstep(0.8, 0.95, dot(mirrored, vec3f(0.9, 0.1, -0.42)));
    let sky = smoothstep(-0.04, 0.04, mirrored.y) * (0.22 - 0.12 * mirrored.y);
    let body = vec3f(0.1, 0.16, 0.22) * (0.25 + 0.75 * max(facing.z, 0.0));
    return srgb_from_linear(body + vec3f(0.8, 0.9, 1.0) * (sky + 0.35 * rim) + 0.8 * key);
}

// Squares that grow greener with v and bluer with u.
fn checker(uv: vec2f) -> vec3f {
    let cell = floor(uv * 16.0);
    let place = fract(cell / 16.0);
    return vec3f(0.5, 0.45 + 0.55 * place.y, 0.45 + 0.55 * place.x) * select(1.0, 0.55, fract((cell.x + cell.y) * 0.5) > 0.25);
}

fn tangent_color(tangent: vec4f, pixel: vec2f) -> vec3f {
    let on_dot = length(fract(pixel / (7.0 * frame.px_per_point)) - 0.5) < 0.27;
    return select(direction(tangent.xyz) * 0.5 + 0.5, WIRE, tangent.w < 0.0 && on_dot);
}
