// The fog between the eye and a point: the light that it adds, and the share that it covers.

import package::brdf::PI;
import package::lighting::{lighting, rough_ambient, smooth_sampler};
import package::view::{on_screen, view};

struct Mist {
    direction: vec3f,
    height: f32,
    color: vec3f,
    falloff: f32,
    // Across `direction`, and along it.
    densities: vec2f,
    band: vec2f,
    // The start, the gamma and the opacity.
    curve: vec3f,
    sun: f32,
    glow: f32,
    // Of the slices, and the cells in each.
    reach: f32,
    cells: vec2f,
}

@group(0) @binding(26) var<uniform> mist: Mist;
@group(0) @binding(27) var mist_sums: texture_2d<f32>;

const SLICES: f32 = 32.0;
const COLUMNS: f32 = 8.0;

// Henyey and Greenstein's share of light that goes each way, for each steradian.
fn phase(cosine: f32, anisotropy: f32) -> f32 {
    let spread = 1.0 + anisotropy * (anisotropy - 2.0 * cosine);
    return (1.0 - anisotropy * anisotropy) / (4.0 * PI * spread * sqrt(spread));
}

// The mean of the height fog's profile between two heights, which count from where it starts to thin.
fn mean_profile(ends: vec2f) -> f32 {
    let profiles = exp(-max(ends, vec2f(0.0)) / mist.falloff);
    let sums = min(ends, vec2f(0.0)) - mist.falloff * profiles;
    let rise = ends.y - ends.x;
    // The difference would lose its digits on a ray that is all but level.
    return select((sums.y - sums.x) / rise, 0.5 * (profiles.x + profiles.y), abs(rise) < 0.01 * mist.falloff);
}

fn height_fog(origin: vec3f, position: vec3f) -> vec4f {
    let span = max(distance(position, origin), 1e-9);
    let way = (position - origin) / span;
    let start = dot(origin, mist.direction);
    var climb = dot(way, mist.direction);
    climb = select(climb, 1e-7, abs(climb) < 1e-7);
    let crossings = (mist.band - start) / climb;
    let first = min(max(mist.curve.x, min(crossings.x, crossings.y)), span);
    let last = clamp(max(crossings.x, crossings.y), first, span);
    let density = length(mist.densities * vec2f(sqrt(saturate(1.0 - climb * climb)), climb));
    let depth = density * (last - first) * mean_profile(start - mist.height + climb * vec2f(first, last));
    let cover = pow(max(1.0 - exp(-depth), 1e-20), mist.curve.y) * mist.curve.z;
    let sun = lighting.lights[0].color * (mist.sun * phase(dot(way, lighting.lights[0].toward), 0.35));
    return vec4f(mist.color * (rough_ambient(vec3f(0.0)) + sun + mist.glow * lighting.pre_exposure), 1.0) * cover;
}

// How far ahead a slice begins. Near ones are thin.
fn slice_start(slice: f32) -> f32 {
    return mist.reach * slice * slice / (SLICES * SLICES);
}

fn slice_corner(slice: f32) -> vec2f {
    let row = floor((slice + 0.5) / COLUMNS);
    return vec2f(slice - row * COLUMNS, row) * mist.cells;
}

// All up to the start of a slice.
fn fog_before(slice: f32, cell: vec2f) -> vec4f {
    let uv = (slice_corner(max(slice - 1.0, 0.0)) + cell) / (mist.cells * vec2f(COLUMNS, SLICES / COLUMNS));
    return textureSampleLevel(mist_sums, smooth_sampler, uv, 0.0) * saturate(slice);
}

fn cell_fog(uv: vec2f, ahead: f32) -> vec4f {
    let slice = min(floor(sqrt(saturate(ahead / mist.reach)) * SLICES), SLICES - 1.0);
    let past = saturate((ahead - slice_start(slice)) / (slice_start(slice + 1.0) - slice_start(slice)));
    let cell = clamp(uv * view.size / 16.0, vec2f(0.5), mist.cells - 0.5);
    return mix(fog_before(slice, cell), fog_before(slice + 1.0, cell), past);
}

fn fog_to(position: vec3f) -> vec4f {
    let ahead = dot(position - view.eye, view.forward);
    var fog = vec4f(0.0);
    @if(HEIGHT_FOG) fog = height_fog(mix(position - view.forward * ahead, view.eye, view.perspective), position);
    @if(FOG_CELLS) {
        let near = cell_fog(on_screen(position), ahead);
        fog = near + fog * (1.0 - near.a);
    }
    return min(fog, vec4f(30000.0));
}

fn fogged(light: vec3f, position: vec3f) -> vec3f {
    let fog = fog_to(position);
    return light * (1.0 - fog.a) + fog.rgb;
}
