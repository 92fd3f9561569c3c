// A material's values at a point. `packing.rs` writes the module `maps`, in which an absent map reads as 1.

import package::factors::material;
import package::film::film_reflectance;
import package::look::Look;
import package::maps;
import package::refraction::seen_through;
import package::shading::{Surface, facing_of, strongest};
import package::view::{normalize_or, toward_eye, unit};

struct Point {
    position: vec3f,
    uvs: vec4f,
    // The tangent, the bitangent and the normal, turned round on a back face.
    axes: mat3x3f,
    // Metres for each of the mesh's own units.
    scale: f32,
}

fn base_color(uvs: vec4f) -> vec4f {
    return material.base_color * maps::base_color(uvs);
}

fn emissive(uvs: vec4f) -> vec3f {
    return material.emissive * maps::emissive(uvs);
}

fn occlusion(uvs: vec4f) -> f32 {
    return mix(1.0, maps::occlusion(uvs), material.occlusion_strength);
}

// A normal that has no length faces the eye.
fn facing(normal: vec3f, point: Point) -> vec3f {
    return unit(normal + 1e-9 * toward_eye(point.position));
}

fn geometric_normal(point: Point) -> vec3f {
    return facing(point.axes[2], point);
}

fn shading_normal(point: Point) -> vec3f {
    @if(!NORMAL_MAP) return geometric_normal(point);
    @if(NORMAL_MAP) {
        let slopes = (maps::normal(point.uvs) * 2.0 - 1.0) * vec3f(vec2f(material.normal_scale), 1.0);
        return facing(point.axes * slopes, point);
    }
}

fn coat_normal(point: Point) -> vec3f {
    @if(!CLEARCOAT_NORMAL_MAP) return geometric_normal(point);
    @if(CLEARCOAT_NORMAL_MAP) {
        let lean = maps::clearcoat_normal(point.uvs) * 2.0 - 1.0;
        let slopes = vec3f(lean * material.clearcoat_normal_scale, sqrt(saturate(1.0 - dot(lean, lean))));
        return normalize_or(point.axes * slopes, geometric_normal(point));
    }
}

// Its direction in the surface, and its strength.
fn grain(point: Point, normal: vec3f) -> vec4f {
    var mapped = vec3f(1.0, 0.0, 1.0);
    @if(ANISOTROPY_MAP) mapped = maps::anisotropy(point.uvs) * vec3f(2.0, 2.0, 1.0) - vec3f(1.0, 1.0, 0.0);
    let turned = material.grain * mapped.x + vec2f(-material.grain.y, material.grain.x) * mapped.y;
    let along = point.axes * vec3f(turned, 0.0);
    let any_way = normalize_or(cross(normal, vec3f(0.0, 1.0, 0.0)), vec3f(1.0, 0.0, 0.0));
    return vec4f(normalize_or(along - normal * dot(normal, along), any_way), saturate(material.anisotropy * mapped.z));
}

// `color` has its alpha.
fn look_at(point: Point, color: vec4f) -> Look {
    let finish = saturate(vec2f(material.roughness, material.metallic) * maps::metallic_roughness(point.uvs));
    var look: Look;
    look.position = point.position;
    look.to_eye = toward_eye(point.position);
    look.uv = point.uvs.xy;
    look.second_uv = point.uvs.zw;
    look.color = color.rgb;
    look.alpha = color.a;
    look.normal = shading_normal(point);
    look.roughness = finish.x;
    look.metallic = finish.y;
    look.glow = emissive(point.uvs);
    look.occlusion = occlusion(point.uvs);
    return look;
}

fn surface_at(point: Point, look: Look) -> Surface {
    let uvs = point.uvs;
    let color = look.color;
    let finish = vec2f(look.roughness, look.metallic);
    let specular = saturate(material.specular * maps::specular(uvs));
    let dielectric = saturate(material.f0 * maps::specular_color(uvs)) * specular;

    var surface: Surface;
    surface.position = point.position;
    surface.normal = look.normal;
    surface.to_eye = look.to_eye;
    surface.diffuse = color - color * finish.y;
    let reflects = mix(vec4f(dielectric, specular), vec4f(color, 1.0), finish.y);
    surface.f0 = reflects.rgb;
    surface.f90 = reflects.a;
    surface.gloss = vec2f(strongest(dielectric), specular);
    surface.roughness = finish.x;
    @if(LEAF) {
        var share = material.translucency;
        @if(IMPOSTOR) share *= maps::sheen_roughness(uvs);
        surface.passed = surface.diffuse * share;
        surface.diffuse -= surface.passed;
    }
    @if(CLEARCOAT) {
        surface.coat = saturate(material.clearcoat * maps::clearcoat(uvs));
        surface.coat_roughness = saturate(material.clearcoat_roughness * maps::clearcoat_roughness(uvs));
        surface.coat_normal = coat_normal(point);
    }
    @if(SHEEN) {
        surface.sheen = saturate(material.sheen_color * maps::sheen_color(uvs));
        surface.sheen_roughness = saturate(material.sheen_roughness * maps::sheen_roughness(uvs));
    }
    @if(ANISOTROPY) {
        let both = grain(point, surface.normal);
        surface.grain = both.xyz;
        surface.anisotropy = both.w;
    }
    @if(IRIDESCENCE) {
        let nanometres = mix(material.film_thickness.x, material.film_thickness.y, maps::film_thickness(uvs));
        let film = film_reflectance(surface.f0, facing_of(surface.normal, surface.to_eye), material.film_ior, nanometres);
        surface.film = vec4f(film, saturate(material.iridescence * maps::iridescence(uvs)) * saturate(nanometres));
    }
    @if(TRANSMISSION) {
        let share = saturate(material.transmission * maps::transmission(uvs));
        let path = material.thickness * maps::thickness(uvs) * point.scale;
        surface.tint = surface.diffuse * share * exp(-min(material.absorption * path, vec3f(50.0)));
        surface.diffuse *= 1.0 - share;
        // Microfacets scatter only as much as the material bends light at all.
        surface.haze = surface.roughness * sqrt(saturate(2.0 * material.ior - 2.0));
        surface.behind = seen_through(surface, material.ior, material.dispersion, path);
    }
    return surface;
}
