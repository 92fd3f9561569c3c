// What the fluid's kernels share. A vector holds one value for each of a cell's three lower faces.

import package::air::air;
import package::collider::{collider_in, collider_velocity, colliders_near, meets, off_collider};

const X: vec3i = vec3i(1, 0, 0);
const Y: vec3i = vec3i(0, 1, 0);
const Z: vec3i = vec3i(0, 0, 1);

fn middle_of(at: vec3i) -> vec3f {
    return air.origin + (vec3f(at) + 0.5) * air.cell;
}

struct Covered {
    // How much of each face colliders take up, and their speed through it.
    share: vec3f,
    speed: vec3f,
}

fn covered(at: vec3i) -> Covered {
    var sum = Covered(vec3f(0.0), vec3f(0.0));
    @if(COLLIDERS) {
        let middle = middle_of(at);
        let entries = colliders_near(middle);
        for (var entry = entries.x; entry < entries.y; entry++) {
            let own = collider_in(entry);
            if off_collider(own, middle).w > 1.01 * air.cell {
                continue;
            }
            let sides = 2.0 * (own.half_size + own.radius) * air.cells_per_metre;
            let area = min(max(max(sides.x * sides.y, sides.y * sides.z), sides.z * sides.x), 1.0);
            for (var axis = 0; axis < 3; axis++) {
                let unit = vec3f(vec3i(axis) == vec3i(0, 1, 2));
                let face = middle - unit * (0.5 * air.cell);
                // A wall closes the way between two cells, however thin it is. Other shapes hinder by their size.
                let partly = area * saturate(0.5 - off_collider(own, face).w * air.cells_per_metre);
                let share = unit * select(partly, f32(meets(own, middle, middle - unit * air.cell)), area == 1.0 && own.radius == 0.0);
                sum.share += share;
                sum.speed += share * collider_velocity(own, face);
            }
        }
    }
    return Covered(min(sum.share, vec3f(1.0)), clamp(sum.speed / max(sum.share, vec3f(1e-6)), vec3f(-100.0), vec3f(100.0)));
}

// From the cells below to this one. Outside the grid is open air, so the value falls to 0 on its border.
fn rise(at: vec3i, own: f32, below: vec3f) -> vec3f {
    return own - select(below, vec3f(-own), at == vec3i(0));
}

// Makes rounding to FP16 right on average, or a gentle force would never move a fast wind.
fn dithered(value: vec4f, at: vec3i, seed: u32) -> vec4f {
    var bits = u32(at.x + 256 * (at.y + 256 * at.z)) * 0x9e3779b9u + seed * 0x85ebca6bu;
    bits = (bits ^ (bits >> 16u)) * 0x7feb352du;
    let chance = (f32(bits >> 24u) - 127.5) / 256.0;
    return value + bitcast<vec4f>(bitcast<vec4u>(value) & vec4u(0x7f800000u)) * (chance / 1024.0);
}
