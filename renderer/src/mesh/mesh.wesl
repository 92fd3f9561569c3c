@if(BAKED) import package::baked::take_bake;
import package::factors::material;
@if(INDEXED) import package::factors::take_material;
@if(HOLES) import package::ground::is_hole;
import package::hdr::storable;
@if(LAMP_LOOP) import package::lamps::{MOST_LAMPS, lamps_near, nth_arrival};
import package::lighting::{arriving, authored, clarity, grazed, is_past_list, lighting};
@if(PREPASS || IMPOSTOR) import package::maps;
import package::mark::{lifted, mark};
import package::object::object;
@if(SCREEN_MASK || BUFFERS) import package::screen::{diffuse_under, mask_under, specular_under};
import package::shading::{Surface, direct_light, emitted, from_light, indirect_light, reflected};
import package::shadow::{in_silhouettes, outside_silhouettes, sunlit, unmasked};
@if(GROUNDED) import package::soil::{nearness_to_ground, soil_at};
import package::surface::{Point, base_color, emissive, geometric_normal, occlusion, shading_normal, surface_at};
@if(PREPASS) import package::surfaces::{CHARACTER, Facet, STANDARD, pack_facet};
import package::vertex::{Vertex, before_eye, cofactors_of, light_uv, morphed, rows_of, sideways};
@if(INDEXED) import package::vertex::material_of;
import package::view::{normalize_or, toward_eye, unit, view};

struct Varyings {
    @builtin(position) clip: vec4f,
    @if(!SHADOW || MASKED) @location(0) uvs: vec4f,
    @if(!SHADOW || MASKED) @location(1) color: vec4f,
    @if(!SHADOW) @location(2) position: vec3f,
    @if(!SHADOW) @location(3) normal: vec3f,
    @if(TANGENTS) @location(4) tangent: vec4f,
    @if(TRANSMISSION) @location(5) scale: f32,
    @if(LIGHT_MAP) @location(5) light_uv: vec2f,
    @if(SILHOUETTES) @location(6) silhouettes: vec4f,
    @if(INDEXED && (!SHADOW || MASKED)) @location(7) @interpolate(flat, either) material: u32,
}

// The depth of what has been carved away.
@if(LINING) @group(3) @binding(0) var uncarved: texture_2d<f32>;

@vertex
fn place(stored: Vertex) -> Varyings {
    let in = morphed(stored);
    let rows = rows_of(in);
    var position = vec4f(in.position, 1.0) * rows;
    @if(RIBBON) let along = vec4f(in.tangent.xyz, 0.0) * rows;
    @if(RIBBON) position = before_eye(position, along);
    var out: Varyings;
    @if(INDEXED && (!SHADOW || MASKED)) out.material = material_of(in);
    out.clip = view.world_to_clip * vec4f(lifted(position), 1.0);
    // A decal must win against what it lies on, and a blended surface against its own core.
    @if(BLENDED) out.clip.z *= 1.0003;
    // Shading must pass the test against this depth, however differently its own shader rounds.
    @if(PREPASS) out.clip.z *= 0.9997;
    @if(LIGHT_MAP) out.light_uv = light_uv(stored);
    @if(RIBBON) out.clip += vec4f(sideways(out.clip, along) * in.tangent.w, 0.0, 0.0);
    @if(!SHADOW || MASKED) {
        out.uvs = in.uvs;
        out.color = in.color;
    }
    @if(!SHADOW) {
        let cofactors = cofactors_of(rows);
        let handedness = select(1.0, -1.0, dot(rows[0].xyz, cofactors[0]) < 0.0);
        out.position = position;
        out.normal = normalize_or(in.normal.xyz * cofactors * handedness, vec3f(0.0));
        @if(TANGENTS) out.tangent = vec4f(normalize_or(vec4f(in.tangent.xyz, 0.0) * rows, vec3f(0.0)), in.tangent.w * handedness);
        @if(TANGENTS && RIBBON) out.tangent.w = handedness;
        @if(SILHOUETTES) out.silhouettes = in_silhouettes(position);
        @if(TRANSMISSION) out.scale = length(vec4f(normalize_or(in.normal.xyz, vec3f(0.0)), 0.0) * rows);
    }
    return out;
}

@if(MASKED)
fn is_masked_out(in: Varyings) -> bool {
    var cover = 1.0;
    @if(PLANT) {
        // Leaves would thin with each mip level, and most once a texel holds several.
        let level = log2(max(length(fwidth(in.uvs.xy)) * 0.7 * material.growth.texels, 1.0));
        cover += material.growth.fattening * (level + 3.0 * max(level - 4.5, 0.0));
    }
    @if(!HOLES) return base_color(in.uvs).a * in.color.a * cover < material.cutoff;
    @if(HOLES) return is_hole(in.uvs.xy);
}

// It comes last, because texture lookups after a discard have no neighbours to choose a level by.
fn cut_out(in: Varyings) {
    @if(MASKED) if is_masked_out(in) {
        discard;
    }
    @if(LINING) if in.clip.z > textureLoad(uncarved, vec2i(in.clip.xy), 0).x {
        discard;
    }
    @if(CORE) if base_color(in.uvs).a * in.color.a < 0.99 {
        discard;
    }
    @if(BLENDED || TRANSMISSION || CORE) if in.position.y < view.heights.x || in.position.y > view.heights.y {
        discard;
    }
}

@if(SHADOW && MASKED && !SILHOUETTE)
@fragment
fn block_light(in: Varyings) {
    @if(INDEXED) take_material(in.material);
    cut_out(in);
}

// The silhouette's view is orthographic, so `gaze` is free to say which channel is drawn.
@if(SILHOUETTE)
@fragment
fn cover_light(in: Varyings) -> @location(0) vec4f {
    cut_out(in);
    return view.gaze;
}

@if(!SHADOW)
fn point_of(in: Varyings, is_front: bool) -> Point {
    var point = Point(in.position, in.uvs, mat3x3f(vec3f(0.0), vec3f(0.0), in.normal), 1.0);
    @if(TANGENTS) point.axes = mat3x3f(in.tangent.xyz, cross(in.normal, in.tangent.xyz) * in.tangent.w, in.normal);
    @if(TRANSMISSION) point.scale = in.scale;
    @if(TWO_SIDED && !ROUNDED) point.axes *= select(-1.0, 1.0, is_front);
    // See `Growth::is_impostor` for what its maps hold.
    @if(IMPOSTOR && (SHADE || PREPASS)) point.position += toward_eye(in.position) * ((maps::clearcoat(in.uvs) - 0.5) * in.uvs.z);
    return point;
}

fn lit(in: Varyings, is_front: bool, color: vec3f) -> vec3f {
    let point = point_of(in, is_front);
    @if(LIGHT_MAP) take_bake(point.position, geometric_normal(point), in.light_uv, is_front);
    @if(BAKED && !LIGHT_MAP) take_bake(point.position, vec3f(0.0), vec2f(0.0), false);
    var surface = surface_at(point, color);
    var open = occlusion(point.uvs);
    var glint = 0.0;
    @if(GROUNDED) {
        let steps = mat2x3f(dpdx(in.position), dpdy(in.position));
        @if(TERRAIN) let nearness = 1.0;
        @if(!TERRAIN) let nearness = nearness_to_ground(in.position, in.clip, material.ground_blend);
        if nearness > 0.0 {
            let soil = soil_at(in.position, steps[0], steps[1]);
            let taken = smoothstep(0.0, 1.0, nearness * (1.0 + soil.height * nearness));
            surface.diffuse = mix(surface.diffuse, soil.color, taken);
            surface.normal = unit(mix(surface.normal, soil.normal, taken));
            surface.roughness = mix(surface.roughness, soil.roughness, taken);
            // As the terrain's own material has them.
            surface.f0 = mix(surface.f0, vec3f(0.02), taken);
            surface.f90 = mix(surface.f90, 0.5, taken);
            surface.gloss = mix(surface.gloss, vec2f(0.02, 0.5), taken);
            open = mix(open, soil.open, taken);
            glint = soil.glint * taken;
        }
    }
    var light = emitted(surface, emissive(point.uvs) * authored());
    // Most of a card is empty. All maps have been read by now.
    @if(PLANT && MASKED) if is_masked_out(in) {
        return light;
    }
    var masked = vec4f(1.0);
    @if(SCREEN_MASK) masked = mask_under(in.clip);
    // A leaf must not lie in its own shadow, whichever side is seen.
    @if(LEAF) var share = sunlit(point.position, lighting.lights[0].toward);
    @if(!LEAF) var share = sunlit(point.position, geometric_normal(point));
    @if(SCREEN_MASK) {
        share *= masked.r;
        open *= masked.a;
    }
    // A crown shades its own far side, which no shadow map does for a card.
    @if(IMPOSTOR) share *= 0.5 + 0.5 * smoothstep(-0.5, 0.4, dot(surface.normal, lighting.lights[0].toward));
    @if(BACKLIT) light += outline(surface, share);
    @if(SILHOUETTES) share *= outside_silhouettes(in.silhouettes);
    @if(MASK) share *= unmasked(in.clip);
    @if(SNOW) light += lighting.sun_on_white * (glint * share);
    @if(FILLED) light += from_light(surface, object.lamps[0]);
    @if(!DARK || TRANSMISSION) light += indirect_light(surface, open);
    @if(BUFFERS) light += surface.diffuse * (1.0 - surface.gloss.x) * diffuse_under(in.clip) + surface.f0 * specular_under(in.clip);
    @if(LAMP_LOOP) light += lamplight(surface, geometric_normal(point), masked);
    return light + direct_light(surface, share);
}

@if(LAMP_LOOP)
fn lamplight(surface: Surface, normal: vec3f, masked: vec4f) -> vec3f {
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
            sum += own.light * reflected(widened, own.toward);
            @if(BACKLIT) sum += own.light * (grazed(surface.normal, surface.to_eye, own.toward) * material.backlight);
        }
    }
    return sum;
}

@if(BACKLIT)
fn outline(surface: Surface, sunlit: f32) -> vec3f {
    var sum = lighting.lights[0].color * (sunlit * grazed(surface.normal, surface.to_eye, lighting.lights[0].toward));
    for (var index = 1u; index < 35u; index++) {
        if is_past_list(lighting.lights[index].inverse_range) {
            break;
        }
        let light = arriving(lighting.lights[index], surface.position);
        sum += lighting.lights[index].color * (light.w * grazed(surface.normal, surface.to_eye, light.xyz));
    }
    return sum * material.backlight;
}

@if(SHADE)
@fragment
fn shade(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    @if(INDEXED) take_material(in.material);
    @if(WHITE) let color = saturate(base_color(in.uvs));
    @if(!WHITE) let color = saturate(base_color(in.uvs) * in.color);
    @if(UNLIT) let light = color.rgb * authored();
    @if(BARE) let light = (color.rgb + emissive(in.uvs)) * authored();
    @if(!UNLIT && !BARE) let light = lit(in, is_front, color.rgb);
    cut_out(in);
    var out = vec4f(storable(light), 1.0);
    @if(HAZE) out = mix(vec4f(lighting.haze.rgb, 1.0), out, clarity(distance(in.position, view.eye)));
    @if(BLENDED) out *= color.a;
    return out;
}

@if(CORE)
@fragment
fn hide(in: Varyings) -> @location(0) vec4f {
    cut_out(in);
    return vec4f(0.0);
}

@if(PREPASS)
struct Laid {
    @location(0) facet: vec4f,
    @location(1) distance: vec4f,
}

@if(PREPASS)
@fragment
fn lay(in: Varyings, @builtin(front_facing) is_front: bool) -> Laid {
    @if(INDEXED) take_material(in.material);
    let point = point_of(in, is_front);
    var facet = Facet(shading_normal(point), saturate(material.roughness * maps::metallic_roughness(in.uvs).x), 0u);
    @if(IS_STANDARD) facet.id |= STANDARD;
    @if(SKINNED) facet.id |= CHARACTER;
    cut_out(in);
    return Laid(pack_facet(facet), vec4f(max(dot(point.position - view.eye, view.forward), 1e-12)));
}

@if(!SHADE && !SHADOW && !CORE && !PREPASS)
@fragment
fn diagnose(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    @if(INDEXED) take_material(in.material);
    let normal = shading_normal(point_of(in, is_front));
    cut_out(in);
    return mark(normal);
}
