import package::brdf::{PI, grazing};
import package::hdr::{decode, luminance, storable};
import package::lighting::{ambient_light, environment_light, lighting, smooth_sampler};
import package::mark::{lifted, mark};
import package::pool::{F0, UP, across_grid, behind_color, mirror, on_grid, pool, slopes_at};
import package::shading::{Surface, direct_light};
import package::shadow::roughly_sunlit;
import package::view::{distance_of, on_screen, point_at, toward_eye, view};

@group(1) @binding(3) var behind_depth: texture_2d<f32>;

const INDEX: f32 = 1.333;
// In cells.
const MIRROR_SHIFT: f32 = 25.0;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
}

@vertex
fn place(@builtin(vertex_index) index: u32) -> Varyings {
    let position = on_grid(index);
    return Varyings(view.world_to_clip * vec4f(lifted(position), 1.0), position);
}

// How far along the view the opaque scene is.
fn depth_behind(uv: vec2f) -> f32 {
    let size = vec2f(textureDimensions(behind_depth));
    return distance_of(textureLoad(behind_depth, vec2i(clamp(uv * size, vec2f(0.5), size - 0.5)), 0).x);
}

// Where the surface bulges it gathers sunlight on the bed, as a lens does.
fn caustics(bed: vec3f) -> f32 {
    let sun = lighting.lights[0];
    let depth = clamp(pool.center.y - bed.y, 0.0, 40.0 * pool.cell_size);
    let down = refract(-sun.toward, UP, 1.0 / INDEX);
    let curvature = slopes_at(across_grid(bed + down * (depth / min(down.y, -0.5)))).z / pool.cell_size;
    let spread = 1.0 + curvature * depth * pool.caustics;
    let gain = min(1.08 * inverseSqrt(spread * spread + 0.16), 2.2);
    let direct = luminance(sun.color) * saturate(sun.toward.y) / PI * roughly_sunlit(bed + UP * pool.cell_size, UP);
    return mix(1.0, gain, saturate(pool.caustics) * direct / (direct + luminance(ambient_light(UP)) + 1e-9));
}

fn from_below(position: vec3f, ray: vec3f, normal: vec3f, level: vec3f, sunlit: f32) -> vec3f {
    let own = dot(position - view.eye, view.forward);
    let straight = on_screen(position);
    let thickness = clamp(depth_behind(straight) - own, 0.0, 30.0 * pool.cell_size);
    // Only the waves' share of the bending is applied: the rest would uncover what the picture does not hold.
    let bent = refract(ray, normal, 1.0 / INDEX) - refract(ray, level, 1.0 / INDEX);
    let shifted = on_screen(position + bent * thickness * pool.refraction);
    // What stands in front of the water must not be seen through it.
    let uv = mix(straight, shifted, saturate((depth_behind(shifted) - own) / pool.cell_size));
    let bed = point_at(uv, depth_behind(uv));

    // Light goes down to the bed and comes back, unless the eye is the one under water.
    let sunk = max(pool.center.y - bed.y, 0.0);
    let path = select(distance(position, view.eye), sunk + min(distance(position, bed), 1.5 * sunk), level.y > 0.0);
    let kept = exp(-min(pool.absorption * path, vec3f(50.0)));
    let sun = lighting.lights[0];
    let daylight = ambient_light(UP) + sun.color * saturate(sun.toward.y) / PI * sunlit;
    let clear = mix(pool.scattered * daylight, textureSampleLevel(behind_color, smooth_sampler, uv, 0.0).rgb * caustics(bed), kept);
    return mix(pool.mud * daylight, clear, exp(-min(slopes_at(across_grid(position)).w * path, 50.0)));
}

@if(MIRROR)
fn from_above(position: vec3f, ray: vec3f, normal: vec3f) -> vec3f {
    // What is mirrored is taken to be some cells away, to turn a change of direction into a shift.
    let turned = (reflect(ray, normal) - reflect(ray, UP)) * vec3f(1.0, -1.0, 1.0);
    let uv = on_screen(vec3f(position.x, pool.center.y, position.z) + turned / max(length(turned), 1.0) * MIRROR_SHIFT * pool.cell_size);
    return decode(textureSampleLevel(mirror, smooth_sampler, uv, 0.0));
}

@if(!MIRROR)
fn from_above(position: vec3f, ray: vec3f, normal: vec3f) -> vec3f {
    let direction = reflect(ray, normal);
    return environment_light(vec3f(direction.x, abs(direction.y), direction.z), 0.05);
}

fn normal_at(position: vec3f) -> vec3f {
    let slope = slopes_at(across_grid(position)).xy;
    return normalize(vec3f(-slope.x, 1.0, -slope.y));
}

@if(SHADE)
@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    let side = select(-1.0, 1.0, view.eye.y >= pool.center.y);
    let normal = normal_at(in.position) * side;
    let ray = -toward_eye(in.position);
    let sunlit = roughly_sunlit(in.position, UP);
    let fresnel = mix(F0, 1.0, grazing(max(dot(-ray, normal), 0.1)));
    let seen = mix(from_below(in.position, ray, normal, UP * side, sunlit), from_above(in.position, ray, normal), fresnel);
    let glints = direct_light(Surface(in.position, normal, -ray, vec3f(0.0), vec3f(F0), 1.0, vec2f(0.0), 0.12), sunlit);
    return vec4f(storable(seen + glints), 1.0);
}

@if(!SHADE)
@fragment
fn diagnose(in: Varyings) -> @location(0) vec4f {
    return mark(normal_at(in.position));
}
