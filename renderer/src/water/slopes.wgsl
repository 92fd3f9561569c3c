// What shading needs of the surface, in a format that filters: its slope along x and z, its curvature, and its cloudiness.

// Four of them.
struct Waves {
    // Their turns per cell, and their phases.
    along_x: vec4f,
    along_z: vec4f,
    phases: vec4f,
    // At their peaks.
    slopes_x: vec4f,
    slopes_z: vec4f,
    curvatures: vec4f,
}

struct Params {
    // 1 over a cell's size.
    per_cell: vec2f,
    // The seconds to go back from the last step.
    lag: f32,
    ripples: f32,
    // The share of light stopped per metre, for each of height, velocity, force and silt.
    clouding: vec4f,
    waves: array<Waves, 3>,
}

const TAU: f32 = 6.2831853;

fn breeze(at: vec2f) -> vec3f {
    var sum = vec3f(0.0);
    for (var index = 0; index < 3; index++) {
        let waves = params.waves[index];
        // Drivers' sines agree only near 0.
        let angles = TAU * fract(waves.along_x * at.x + (waves.along_z * at.y + waves.phases));
        sum += vec3f(dot(cos(angles), waves.slopes_x), dot(cos(angles), waves.slopes_z), dot(sin(angles), waves.curvatures));
    }
    return sum;
}

fn height(cell: vec4f) -> f32 {
    return cell.x - cell.y * params.lag;
}

fn cell(at: vec2i) -> vec4f {
    let here = surface_load(at);
    let after = vec2f(height(surface_load(at + vec2i(1, 0))), height(surface_load(at + vec2i(0, 1))));
    let before = vec2f(height(surface_load(at - vec2i(1, 0))), height(surface_load(at - vec2i(0, 1))));
    // Curvature is per cell, not per metre, so that FP16 holds it at any scale.
    let shape = vec3f((after - before) * params.per_cell * 0.5, dot(after + before - 2.0 * height(here), params.per_cell));
    return vec4f(shape + breeze(vec2f(at)) * params.ripples, dot(abs(here), params.clouding));
}
