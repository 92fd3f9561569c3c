// Samples the wind from any shader. The grid `wind` holds each cell's pressure, and the speeds through its lower faces.

import package::air::{air, direct_wind};

// The cells over which the grid gives way to the direct wind.
const BORDER: f32 = 4.0;

// 1 where the fluid alone decides, and 0 outside it.
fn fluid_share(position: vec3f) -> f32 {
    let at = (position - air.origin) * air.cells_per_metre;
    let inside = min(at, air.cells - 1.0 - at);
    return saturate(min(min(inside.x, inside.y), inside.z) / BORDER);
}

fn fluid_row(at: vec3i, t: f32) -> vec4f {
    return mix(wind_load(at), wind_load(at + vec3i(1, 0, 0)), t);
}

// Filtered by hand: devices weigh texels to 8 bits, each in its own way, and what rides the wind would drift apart.
fn fluid_at(position: vec3f, offset: vec3f) -> vec4f {
    let at = (position - air.origin) * air.cells_per_metre + offset - 0.5;
    let first = vec3i(floor(at));
    let t = at - floor(at);
    let near = mix(fluid_row(first, t.x), fluid_row(first + vec3i(0, 1, 0), t.x), t.y);
    return mix(near, mix(fluid_row(first + vec3i(0, 0, 1), t.x), fluid_row(first + vec3i(0, 1, 1), t.x), t.y), t.z);
}

// In metres a second.
fn wind_at(position: vec3f) -> vec3f {
    let share = fluid_share(position);
    var velocity = vec3f(0.0);
    if share > 0.0 {
        velocity = share * vec3f(
            fluid_at(position, vec3f(0.5, 0.0, 0.0)).x,
            fluid_at(position, vec3f(0.0, 0.5, 0.0)).y,
            fluid_at(position, vec3f(0.0, 0.0, 0.5)).z,
        );
    }
    if share < 1.0 {
        velocity += (1.0 - share) * direct_wind(position);
    }
    return velocity;
}

// In pascals above that of the open air, for air of 1.2 kg a cubic metre.
fn pressure_at(position: vec3f) -> f32 {
    if fluid_share(position) == 0.0 {
        return 0.0;
    }
    return fluid_at(position, vec3f(0.0)).w * air.cell * (1.2 * 60.0);
}
