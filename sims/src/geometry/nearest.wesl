// What one triangle says about one sample. Lengths are in voxels.

// A little over what a byte holds, so that the last value is not lost to rounding.
const REACH: f32 = 2.03;
// Triangles that share an edge are equally near to what lies off it, and may disagree about its sign. The one that
// faces it most squarely is right, so the others are taken to be up to this much further.
const SLANT_PENALTY: f32 = 0.01;
// Where a box stands on a floor, two level faces coincide. Each is taken to be this much nearer to what lies behind it, so
// that both sides are solid.
const CONTACT_BONUS: f32 = 0.002;
const RANKS_PER_VOXEL: f32 = 8192.0;
// A surface that lies on the border between two bits sets only the one behind it.
const SKIN: f32 = 0.02;

struct Nearest {
    // From the triangle's nearest point to the sample.
    offset: vec3f,
    normal: vec3f,
}

fn off_edge(offset: vec3f, edge: vec3f) -> vec3f {
    return offset - edge * saturate(dot(offset, edge) / max(dot(edge, edge), 1e-20));
}

fn shorter(a: vec3f, b: vec3f) -> vec3f {
    return select(a, b, dot(b, b) < dot(a, a));
}

fn nearest_to(sample: vec3f, a: vec3f, b: vec3f, c: vec3f) -> Nearest {
    let facing = cross(b - a, c - a);
    let normal = facing * inverseSqrt(max(dot(facing, facing), 1e-36));
    let sides = vec3f(dot(cross(b - a, sample - a), normal), dot(cross(c - b, sample - b), normal), dot(cross(a - c, sample - c), normal));
    let to_rim = shorter(shorter(off_edge(sample - a, b - a), off_edge(sample - b, c - b)), off_edge(sample - c, a - c));
    return Nearest(select(to_rim, normal * dot(sample - a, normal), all(sides > vec3f(0.0))), normal);
}

// It grows as the triangle comes nearer, and is 0 out of reach. The lowest bit is set in front.
fn key_of(nearest: Nearest) -> u32 {
    let distance = length(nearest.offset);
    let height = dot(nearest.offset, nearest.normal);
    let slant = SLANT_PENALTY * (1.0 - abs(height) / max(distance, 1e-4)) * saturate(distance * 100.0);
    let ranked = distance + slant - CONTACT_BONUS * f32(height < 0.0 && abs(nearest.normal.y) > 0.5);
    // The odd offset keeps round distances from falling between two ranks.
    let rank = u32(max((REACH - ranked) * RANKS_PER_VOXEL + 0.37, 0.0));
    return select(0u, 2u * rank + u32(height >= 0.0), rank > 0u);
}

// Far from every triangle there is no telling, so it is outside.
fn distance_of_key(key: u32) -> f32 {
    let distance = max(REACH - f32(key >> 1u) / RANKS_PER_VOXEL, 0.0);
    return select(distance, -distance, key > 0u && (key & 1u) == 0u);
}

// Along a direction, the middles of the four half-size cells at the sample whose z is given.
fn spread_along(direction: vec3f, z: f32) -> vec4f {
    return 0.25 * (direction.x * vec4f(-1.0, 1.0, -1.0, 1.0) + direction.y * vec4f(-1.0, -1.0, 1.0, 1.0) + direction.z * z);
}

// 1 for each that neither the triangle's plane nor the way to its nearest point parts from it.
fn touched(nearest: Nearest, z: f32) -> vec4f {
    let heights = dot(nearest.offset, nearest.normal) + spread_along(nearest.normal, z);
    let extent = dot(abs(nearest.normal), vec3f(0.25));
    let distance = length(nearest.offset);
    let away = nearest.offset / max(distance, 1e-4);
    let gaps = distance + spread_along(away, z) - dot(abs(away), vec3f(0.25));
    return step(heights, vec4f(extent - SKIN)) * step(vec4f(-extent - 2.0 * SKIN), heights) * step(gaps, vec4f(2.0 * SKIN));
}

fn bits_of(low: vec4f, high: vec4f) -> u32 {
    return u32(dot(low + 16.0 * high, vec4f(1.0, 2.0, 4.0, 8.0)) + 0.5);
}

// What lies behind the nearest triangle is occluded too.
fn occlusion_of(key: u32, touched_bits: u32) -> u32 {
    return select(touched_bits, 255u, distance_of_key(key) < -SKIN);
}
