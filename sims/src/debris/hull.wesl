// A shape of radius 1 about its centre of mass. `form.rs` writes its numbers and its vertices in.

// How far it reaches past its vertices, and the radius of the sphere inside it.
const ROUNDING: f32 = $rounding;
const INNER: f32 = $inner;
// The mean square of each coordinate, over its mass.
const SPREAD: vec3f = $spread;
// The axis that it is thinnest along.
const FACING: vec3f = $facing;

// The least height of a vertex along a vector.
fn deepest(along: vec3f) -> f32 {
    var least = 1e9;
    $each least = min(least, dot($vertex, along));
    return least;
}

fn ranked(least: vec4f, height: f32) -> vec4f {
    return min(least, max(vec4f(-1e9, least.xyz), vec4f(height)));
}

fn kept(four: mat4x3f, vertex: vec3f, is_kept: bool) -> mat4x3f {
    return mat4x3f(select(four[0], vertex, is_kept), select(four[1], four[0], is_kept), select(four[2], four[1], is_kept), select(four[3], four[2], is_kept));
}

// In a fixed order, and with ties broken by it, so that rounding cannot shuffle the corners of a level face.
fn four_deepest(along: vec3f) -> mat4x3f {
    let way = normalize(along);
    var least = vec4f(1e9);
    $each let height_$index = dot($vertex, way) + $index.0 * 2e-5;
    $each least = ranked(least, height_$index);
    var four = mat4x3f($first, $first, $first, $first);
    $each four = kept(four, $vertex, height_$index <= least.w);
    return four;
}
