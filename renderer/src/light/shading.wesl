// The light that leaves a surface toward the eye, through whichever of glTF's layers it has.

import package::brdf::{MIN_ROUGHNESS, PI, fibre_lobe, grazing, lobe, stretched_lobe};
import package::entries::{noted_indirect, noted_mirrored};
import package::hdr::luminance;
import package::indirect::{ambient_light, environment_light};
@if(LAMP_LOOP) import package::lamps::{MOST_LAMPS, lamps_near, nth_arrival};
import package::lighting::{LISTED_LIGHTS, PackedLight, arriving, grazed, is_past_list, lighting, reflectance};
import package::persona::persona;
import package::view::{normalize_or, unit};

const COAT_F0: f32 = 0.04;

struct Surface {
    position: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    diffuse: vec3f,
    // What it reflects when seen head on, and edge on.
    f0: vec3f,
    f90: f32,
    // The same for its dielectric share alone, at its strongest: what the diffuse light loses.
    gloss: vec2f,
    roughness: f32,
    // What leaves diffusely of white light on its other side.
    @if(LEAF) passed: vec3f,
    @if(CLEARCOAT) coat: f32,
    @if(CLEARCOAT) coat_roughness: f32,
    @if(CLEARCOAT) coat_normal: vec3f,
    @if(SHEEN) sheen: vec3f,
    @if(SHEEN) sheen_roughness: f32,
    // The way that highlights stretch, in the surface.
    @if(ANISOTROPY) grain: vec3f,
    @if(ANISOTROPY) anisotropy: f32,
    // What its film reflects toward the eye, and the film's strength.
    @if(IRIDESCENCE) film: vec4f,
    // What passes through it of white light, and how rough it is to that light.
    @if(TRANSMISSION) tint: vec3f,
    @if(TRANSMISSION) haze: f32,
    // The light that it shows of what is behind.
    @if(TRANSMISSION) behind: vec3f,
}

fn strongest(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

fn facing_of(normal: vec3f, to_eye: vec3f) -> f32 {
    return max(saturate(dot(normal, to_eye)), 1e-3);
}

fn base_lobe(surface: Surface, toward: vec3f, half: vec3f, lit: f32) -> f32 {
    let facing = facing_of(surface.normal, surface.to_eye);
    @if(!ANISOTROPY) return lobe(surface.roughness, surface.normal, half, facing, lit);
    @if(ANISOTROPY) {
        let axes = mat3x3f(surface.grain, cross(surface.normal, surface.grain), surface.normal);
        let alpha = max(surface.roughness * surface.roughness, MIN_ROUGHNESS * MIN_ROUGHNESS);
        let alphas = vec2f(mix(alpha, 1.0, surface.anisotropy * surface.anisotropy), alpha);
        return stretched_lobe(alphas, half * axes, vec3f((surface.to_eye * axes).xy, facing), vec3f((toward * axes).xy, lit));
    }
}

// The share of light that the sheen lets through to what is under it.
@if(SHEEN)
fn under_sheen(surface: Surface) -> f32 {
    return 1.0 - strongest(surface.sheen) * reflectance(facing_of(surface.normal, surface.to_eye), surface.sheen_roughness).z;
}

// The share of light that the varnish reflects.
@if(CLEARCOAT)
fn off_coat(surface: Surface) -> f32 {
    return surface.coat * mix(COAT_F0, 1.0, grazing(facing_of(surface.coat_normal, surface.to_eye)));
}

// What it sends to the eye of so many lux from one direction.
fn reflected(surface: Surface, toward: vec3f, lux: vec3f) -> vec3f {
    let lit = saturate(dot(surface.normal, toward));
    let half = unit(toward + surface.to_eye);
    let rise = grazing(dot(half, toward));
    let both = mix(vec4f(surface.f0, surface.gloss.x), vec4f(vec3f(surface.f90), surface.gloss.y), rise);
    var fresnel = both.rgb;
    var lost = both.a;
    @if(IRIDESCENCE) {
        fresnel = mix(fresnel, surface.film.rgb, surface.film.a);
        lost = mix(lost, strongest(surface.film.rgb), surface.film.a);
    }
    let highlight = fresnel * base_lobe(surface, toward, half, lit);
    @if(SCATTERS) noted_mirrored += vec4f(lux * highlight * lit, 0.0);
    var light = lit * (surface.diffuse * (1.0 / PI - lost * (1.0 / PI)) + highlight);
    @if(LEAF) light += surface.passed * (saturate(-dot(surface.normal, toward)) * (1.0 / PI));
    @if(TRANSMISSION) {
        // A light behind a thin wall shows as its mirror image would before it.
        let backlit = saturate(-dot(surface.normal, toward));
        let through = normalize_or(reflect(toward, surface.normal) + surface.to_eye, surface.normal);
        let spread = lobe(surface.haze, surface.normal, through, facing_of(surface.normal, surface.to_eye), backlit);
        light += surface.tint * (backlit * spread * (1.0 - mix(surface.gloss.x, surface.gloss.y, grazing(dot(through, surface.to_eye)))));
    }
    @if(SHEEN) {
        let fibres = fibre_lobe(surface.sheen_roughness, dot(surface.normal, half), facing_of(surface.normal, surface.to_eye), lit);
        light = light * under_sheen(surface) + surface.sheen * (lit * fibres);
    }
    @if(CLEARCOAT) {
        let on_coat = saturate(dot(surface.coat_normal, toward));
        let spread = lobe(surface.coat_roughness, surface.coat_normal, half, facing_of(surface.coat_normal, surface.to_eye), on_coat);
        light = mix(light, vec3f(on_coat * spread), off_coat(surface));
    }
    return light * lux;
}

fn sun_color() -> vec3f {
    @if(RIGGED) return persona.sun;
    @if(!RIGGED) return lighting.lights[0].color;
}

// `sunlit` is the share of the sun that reaches the surface.
fn direct_light(surface: Surface, sunlit: f32) -> vec3f {
    var sum = vec3f(0.0);
    if sunlit > 0.0 {
        sum = reflected(surface, lighting.lights[0].toward, sun_color() * sunlit);
    }
    for (var index = 1u; index < LISTED_LIGHTS; index++) {
        if is_past_list(lighting.lights[index].inverse_range) {
            break;
        }
        sum += from_light(surface, lighting.lights[index]);
    }
    return sum;
}

fn from_light(surface: Surface, light: PackedLight) -> vec3f {
    let share = arriving(light, surface.position);
    if share.w > 0.0 {
        return reflected(surface, share.xyz, light.color * share.w);
    }
    return vec3f(0.0);
}

// That of the table's lights. `normal` is the triangle's, and `masked` the screen's mask.
@if(LAMP_LOOP)
fn lamplight(surface: Surface, normal: vec3f, masked: vec4f, backlight: f32) -> vec3f {
    let near = lamps_near(surface.position);
    var sum = vec3f(0.0);
    var widened = surface;
    for (var nth = 0; nth < MOST_LAMPS; nth++) {
        let own = nth_arrival(nth, near, surface.position, normal, masked);
        if own.min_roughness < 0.0 {
            break;
        }
        if any(own.light > vec3f(0.0)) {
            widened.roughness = max(surface.roughness, own.min_roughness);
            @if(CLEARCOAT) widened.coat_roughness = max(surface.coat_roughness, own.min_roughness);
            sum += reflected(widened, own.toward, own.light);
            @if(BACKLIT) sum += own.light * (grazed(surface.normal, surface.to_eye, own.toward) * backlight);
        }
    }
    return sum;
}

// A rough lobe leans from the mirror direction toward the normal.
fn mirrored(normal: vec3f, to_eye: vec3f, roughness: f32) -> vec3f {
    let alpha = roughness * roughness;
    return environment_light(mix(normal * (2.0 * dot(normal, to_eye)) - to_eye, normal, alpha * alpha), roughness);
}

fn base_mirrored(surface: Surface) -> vec3f {
    @if(!ANISOTROPY) return mirrored(surface.normal, surface.to_eye, surface.roughness);
    @if(ANISOTROPY) {
        // Reflections stretch as if the surface were a bundle of rods across the grain.
        let rod = cross(surface.normal, surface.grain);
        let on_rod = normalize_or(surface.to_eye - rod * dot(rod, surface.to_eye), surface.normal);
        let kept = 1.0 - surface.anisotropy * (1.0 - surface.roughness);
        let bent = normalize_or(mix(on_rod, surface.normal, kept * kept * kept * kept), surface.normal);
        return mirrored(bent, surface.to_eye, surface.roughness);
    }
}

// `open` is the share of the environment that nearby surfaces leave in sight.
fn indirect_light(surface: Surface, open: f32) -> vec3f {
    let facing = facing_of(surface.normal, surface.to_eye);
    let table = reflectance(facing, surface.roughness).xy;
    let both = vec4f(surface.f0, surface.gloss.x) * table.x + vec4f(vec3f(surface.f90), surface.gloss.y) * table.y;
    var specular = both.rgb;
    var lost = both.a;
    @if(IRIDESCENCE) {
        let film = surface.film.rgb * (table.x + table.y);
        specular = mix(specular, film, surface.film.a);
        lost = mix(lost, strongest(film), surface.film.a);
    }
    let mirror = specular * base_mirrored(surface);
    var light = open * (mirror + (surface.diffuse - lost * surface.diffuse) * ambient_light(surface.normal));
    @if(LEDGER) var reflection = vec4f(mirror * open, luminance(specular));
    @if(LEAF) light += open * surface.passed * ambient_light(-surface.normal);
    @if(TRANSMISSION) light += (1.0 - lost) * surface.tint * surface.behind;
    @if(SHEEN) {
        let gathered = environment_light(reflect(-surface.to_eye, surface.normal), 0.5 + 0.5 * surface.sheen_roughness);
        @if(LEDGER) reflection *= under_sheen(surface);
        light = light * under_sheen(surface) + surface.sheen * gathered * (open * reflectance(facing, surface.sheen_roughness).z);
    }
    @if(CLEARCOAT) {
        let coat_table = reflectance(facing_of(surface.coat_normal, surface.to_eye), surface.coat_roughness);
        let share = surface.coat * (COAT_F0 * coat_table.x + coat_table.y);
        @if(LEDGER) reflection *= 1.0 - share;
        light = mix(light, open * mirrored(surface.coat_normal, surface.to_eye, surface.coat_roughness), share);
    }
    @if(LEDGER) noted_indirect = vec4f(light, noted_indirect.a);
    @if(LEDGER && !SCATTERS) noted_mirrored = reflection;
    @if(SCATTERS) noted_mirrored += vec4f(reflection.rgb, 0.0);
    return light;
}

// What gets out of the light that a surface gives off.
fn emitted(surface: Surface, glow: vec3f) -> vec3f {
    @if(CLEARCOAT) return glow * (1.0 - off_coat(surface));
    @if(!CLEARCOAT) return glow;
}
