// Each cell of grass is a spring that the wind pushes: how far it leans along x and z, and how fast that changes.

@if(WIND) import package::wind::wind_at;

struct Params {
    corner: vec2f,
    cell_size: vec2f,
    // Above the ground, where the wind is felt.
    height: f32,
    stiffness: f32,
    seconds: f32,
    // 1 to start at rest in the wind.
    settles: f32,
    // The cells by which it has moved.
    shift: vec2i,
}

// The square of its natural frequency in radians a second, and its damping.
const SPRING: f32 = 40.0;
const DAMPING: f32 = 3.5;

fn cell(at: vec2i) -> vec4f {
    var blowing = vec2f(0.0);
    @if(WIND) {
        let place = params.corner + (vec2f(at) + 0.5) * params.cell_size;
        blowing = wind_at(vec3f(place.x, ground_load(at).x + params.height, place.y)).xz;
    }
    // Drag grows with the square of the speed, until the blade lies flat.
    let speed = length(blowing);
    let rest = blowing * speed / (speed * speed + params.stiffness * params.stiffness);
    let own = sway_load(at + params.shift);
    let velocity = own.zw + (SPRING * (rest - own.xy) - DAMPING * own.zw) * params.seconds;
    return mix(vec4f(own.xy + velocity * params.seconds, velocity), vec4f(rest, 0.0, 0.0), params.settles);
}
