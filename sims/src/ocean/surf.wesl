// The waves that come ashore. With `SHORES`, the grid `shores` holds a chart for each, one under another.

import package::sea::sea;

struct Coast {
    // From the sea's level.
    ground: f32,
    // How many waves lie between here and the open sea, and their height.
    turns: f32,
    height: f32,
    // From 0 to 1 as surf takes over from the open sea, and on to 2 as it breaks.
    stage: f32,
}

struct Charted {
    coast: vec4f,
    // The turns in a metre, along x and z.
    heading: vec2f,
}

const OPEN_SEA: vec4f = vec4f(-60.0, 0.0, 0.0, 0.0);
// The share of a wave's height that lies under the sea's level.
const TROUGH: f32 = 0.4;

fn coast_of(point: vec4f) -> Coast {
    return Coast(point.x, point.y, point.z, point.w);
}

@if(!SHORES)
fn charted(place: vec2f) -> Charted {
    return Charted(OPEN_SEA, vec2f(0.0));
}

@if(SHORES)
fn charted(place: vec2f) -> Charted {
    // Where it lies in the chart that is nearest, which that is, and 1 over its side. Outside, its edge goes on.
    var found = vec4f(1e9, 1e9, 0.0, 0.0);
    for (var index = 0; index < 8; index++) {
        let chart = sea.charts[index];
        let own = (place - chart.xy) * chart.z - 0.5;
        let is_nearer = chart.z > 0.0 && max(abs(own.x), abs(own.y)) < max(abs(found.x), abs(found.y));
        found = select(found, vec4f(own, f32(index), chart.z), is_nearer);
    }
    let last = f32(shores_size().x - 1);
    let at = clamp((found.xy + 0.5) * last, vec2f(0.0), vec2f(last - 0.01));
    let first = vec2i(at) + vec2i(0, i32(found.z) * shores_size().x);
    let share = at - floor(at);
    let points = mat4x4f(shores_load(first), shores_load(first + vec2i(1, 0)), shores_load(first + vec2i(0, 1)), shores_load(first + 1));
    let near = mix(points[0], points[1], share.x);
    let far = mix(points[2], points[3], share.x);
    var coast = mix(near, far, share.y);
    coast.x = mix(coast.x, OPEN_SEA.x, saturate(20.0 * max(abs(found.x), abs(found.y)) - 9.0) * saturate(1.0 - 8.0 * coast.w));
    return Charted(coast, vec2f(mix(points[1].y - points[0].y, points[3].y - points[2].y, share.y), far.y - near.y) * (last * found.w));
}

// How much of each cascade is left.
fn openness(coast: Coast) -> vec3f {
    @if(!SHORES) return vec3f(1.0);
    @if(SHORES) return mix(vec3f(1.0), vec3f(0.55, 0.9, 1.0) * saturate(-coast.ground / (vec3f(2.5, 0.7, 0.1) * sea.wave_height + 1e-3)), saturate(coast.stage));
}

// Waves come in sets, and each is higher at some places along its crest. They repeat after 35.
fn strength(wave: f32, place: vec2f) -> f32 {
    let at = place * sea.crests;
    let turns = wave * vec3f(0.4, 2.0 / 7.0, 0.2) + vec3f(dot(at, vec2f(0.83, 0.31)), dot(at, vec2f(-0.47, 1.37)), dot(at, vec2f(2.3, -1.9)));
    // Drivers' sines agree only near 0.
    return 0.75 + dot(sin(6.2831853 * (fract(turns) - 0.5)), vec3f(0.19, 0.14, 0.07));
}

struct Surf {
    rise: f32,
    // For each turn.
    slope: f32,
    foam: f32,
}

// `back` is the share of a step to go back from the last.
fn surf_at(place: vec2f, coast: Coast, back: f32) -> Surf {
    @if(!SHORES) return Surf(0.0, 0.0, 0.0);
    @if(SHORES) {
        let broken = saturate(coast.stage - 1.0);
        // The share of a wave that lies between its crest and the trough before it.
        let front = 0.5 - 0.15 * saturate(coast.stage) - 0.2 * broken;
        let turns = coast.turns - sea.turns + back * sea.turns_a_step;
        let wave = ceil(turns - front);
        let ahead = turns - wave;
        let side = select(front - 1.0, front, ahead > 0.0);
        let up = 1.0 - ahead / side;
        let round = 2.9 - 0.5 * broken;
        let own = strength(wave, place);
        let shape = up * up * (round - (round - 1.0) * up);
        let slope = -up * (2.0 * round - 3.0 * (round - 1.0) * up) / side;
        let spilling = saturate(3.0 * broken * own - 0.7);
        let foam = spilling * select(up * up * up * up + 0.35 * up, 1.35 * smoothstep(0.9 - 0.7 * broken, 1.0 - 0.3 * broken, up), ahead > 0.0);
        return Surf(coast.height * (own * shape - TROUGH), coast.height * own * slope, foam + 0.16 * broken);
    }
}

// How many periods ago a wave last covered ground at some height over the sea's level; 100 if none of the last four has.
fn uncovered_for(place: vec2f, coast: Coast, height: f32, back: f32) -> f32 {
    let turns = coast.turns - sea.turns + back * sea.turns_a_step;
    var least = 100.0;
    for (var earlier = 0; earlier < 4; earlier++) {
        let wave = ceil(turns) + f32(earlier);
        let above = strength(wave, place) - TROUGH - height / (coast.height + 1e-6);
        least = min(least, max(wave - turns - 0.6 * saturate(above), 0.0) + 100.0 * pow(saturate(-5.0 * above) + 1e-6, 3.0));
    }
    return least;
}
