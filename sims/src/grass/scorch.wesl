// What fire has done to each cell of grass: its char, the way that the fire came from along x and z, and its fierceness.

import package::fire::fire_point;

fn cell(at: vec2i) -> vec4f {
    let index = i32(fuel_load(at).x) - 1;
    if index < 0 {
        return vec4f(0.0);
    }
    let point = fire_point(index);
    return vec4f(point.charred, point.source.xz, point.fierceness);
}
