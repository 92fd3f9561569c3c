@if(BAKED) import package::baked::take_bake;
import package::entries::{Shaded, noted_base, noted_indirect, noted_mirrored, shaded};
import package::factors::{material, placed};
@if(INDEXED) import package::factors::take_material;
import package::given::given;
@if(HOLES) import package::ground::is_hole;
import package::hdr::storable;
import package::lighting::{LISTED_LIGHTS, arriving, authored, clarity, grazed, is_past_list, lighting};
import package::look::{Corner, Look};
@if(PREPASS || IMPOSTOR) import package::maps;
import package::mark::{lifted, mark};
import package::marks::{pack_marks, unpack_marks};
import package::mist::fogged;
import package::motion::{last_picture, motion_since, pack_leaf, pack_motion};
import package::object::object;
import package::painted::{painted_color, painted_finish, painted_normal};
import package::persona::{persona, rim_light};
@if(SCREEN_MASK || BUFFERS) import package::screen::{diffuse_under, mask_under, specular_under};
import package::shading::{Surface, direct_light, emitted, from_light, indirect_light, sun_color};
@if(LAMP_LOOP) import package::shading::lamplight;
import package::shadow::{in_silhouettes, outside_silhouettes, sunlit, unmasked};
@if(DEBRIS) import package::piece::piece;
@if(SKIN) import package::skin::as_skin;
@if(GROUNDED) import package::soil::{nearness_to_ground, soil_at};
import package::surface::{Point, base_color, geometric_normal, look_at, shading_normal, surface_at};
@if(PREPASS) import package::surfaces::{CHARACTER, Facet, STANDARD, pack_facet};
@if(CUSTOM) import package::user::paint;
@if(DISPLACED) import package::user::displace;
@if(TRACED) import package::vertex::last_rows_of;
import package::vertex::{Vertex, before_eye, cofactors_of, light_uv, morphed, rows_of, sideways};
@if(INDEXED) import package::vertex::material_of;
import package::view::{normalize_or, toward_eye, unit, view};

struct Varyings {
    @builtin(position) clip: vec4f,
    @if(!SHADOW || MASKED) @location(0) uvs: vec4f,
    @if(!SHADOW || MASKED) @location(1) color: vec4f,
    @if(!SHADOW || CUSTOM) @location(2) position: vec3f,
    @if(!SHADOW || CUSTOM) @location(3) normal: vec3f,
    @if(TANGENTS) @location(4) tangent: vec4f,
    @if(TRANSMISSION) @location(5) scale: f32,
    @if(LIGHT_MAP) @location(5) light_uv: vec2f,
    @if(SILHOUETTES) @location(6) silhouettes: vec4f,
    @if(INDEXED && (!SHADOW || MASKED)) @location(7) @interpolate(flat, either) material: u32,
    // Where it was in the last picture's clip space, and see `Trace`.
    @if(TRACED || (DEBRIS && PREPASS && MARKS)) @location(5) last_clip: vec4f,
    @if(TRACED) @location(6) @interpolate(flat, either) trace: vec2u,
    @if(SKIN) @location(7) unposed: vec3f,
}

// The depth of what has been carved away.
@if(LINING) @group(3) @binding(0) var uncarved: texture_2d<f32>;
// The marks of what is in front, and the colour that shows through it.
@if(HIDDEN) @group(3) @binding(0) var in_front: texture_2d<f32>;
@if(HIDDEN) @group(3) @binding(1) var<uniform> hidden_color: vec4f;

@vertex
fn place(stored: Vertex) -> Varyings {
    let in = morphed(stored);
    let rows = rows_of(in);
    var position = vec4f(in.position, 1.0) * rows;
    @if(RIBBON) let along = vec4f(in.tangent.xyz, 0.0) * rows;
    @if(RIBBON) position = before_eye(position, along);
    var out: Varyings;
    @if(!SHADOW || CUSTOM) let cofactors = cofactors_of(rows);
    @if(!SHADOW || CUSTOM) let handedness = select(1.0, -1.0, dot(rows[0].xyz, cofactors[0]) < 0.0);
    @if(!SHADOW || CUSTOM) out.normal = normalize_or(in.normal.xyz * cofactors * handedness, vec3f(0.0));
    @if(TRACED) let travel = vec4f(in.position, 1.0) * last_rows_of(in) - position;
    @if(DISPLACED) {
        let offset: vec3f = displace(Corner(position, out.normal, in.uvs.xy, given.time));
        position += offset * (given.displacement / max(length(offset), given.displacement));
    }
    @if(!SHADOW || CUSTOM) out.position = position;
    @if(TRACED) out.last_clip = last_picture.world_to_clip * vec4f(position + travel, 1.0);
    // A piece is small, so its spin is left out.
    @if(DEBRIS && PREPASS && MARKS) out.last_clip = last_picture.world_to_clip * vec4f(position - piece(stored.slot).velocity * last_picture.age.x, 1.0);
    @if(TRACED) out.trace = stored.trace;
    @if(SKIN) out.unposed = stored.position;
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
        @if(TANGENTS) out.tangent = vec4f(normalize_or(vec4f(in.tangent.xyz, 0.0) * rows, vec3f(0.0)), in.tangent.w * handedness);
        @if(TANGENTS && RIBBON) out.tangent.w = handedness;
        @if(SILHOUETTES) out.silhouettes = in_silhouettes(position);
        @if(TRANSMISSION) out.scale = length(vec4f(normalize_or(in.normal.xyz, vec3f(0.0)), 0.0) * rows);
    }
    return out;
}

// A look as a user's material leaves it.
fn restyled(plain: Look) -> Look {
    var look = plain;
    @if(CUSTOM) {
        look.time = given.time;
        look.value = unpack_marks(pack_marks(material.marks)).value;
        let own = paint(look);
        look.color = saturate(own.color);
        look.alpha = saturate(own.alpha);
        look.normal = normalize_or(own.normal, look.normal);
        look.roughness = saturate(own.roughness);
        look.metallic = saturate(own.metallic);
        look.glow = max(own.glow, vec3f(0.0));
        look.occlusion = saturate(own.occlusion);
        look.value = saturate(own.value);
    }
    return look;
}

@if(!SHADOW || MASKED)
fn alpha_of(in: Varyings) -> f32 {
    @if(!CUSTOM) return base_color(in.uvs).a * in.color.a;
    @if(CUSTOM) return restyled(look_at(Point(in.position, in.uvs, mat3x3f(vec3f(0.0), vec3f(0.0), in.normal), 1.0), base_color(in.uvs) * in.color)).alpha;
}

@if(MASKED)
fn is_masked_out(in: Varyings) -> bool {
    var cover = 1.0;
    @if(PLANT) {
        // Leaves would thin with each mip level, and most once a texel holds several.
        let level = log2(max(length(fwidth(in.uvs.xy)) * 0.7 * material.growth.texels, 1.0));
        cover += material.growth.fattening * (level + 3.0 * max(level - 4.5, 0.0));
    }
    @if(!HOLES) return alpha_of(in) * cover < material.cutoff;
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
    @if(CORE) if alpha_of(in) < 0.99 {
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

@if(SHADE)
fn look_of(in: Varyings, point: Point) -> Look {
    @if(WHITE) var look = restyled(look_at(point, saturate(base_color(in.uvs))));
    @if(!WHITE) var look = restyled(look_at(point, saturate(base_color(in.uvs) * in.color)));
    @if(SKIN) look = as_skin(look, in.unposed, geometric_normal(point));
    @if(DECALS && !GROUNDED) {
        let finish = painted_finish(in.clip, vec2f(look.roughness, look.metallic));
        look.color = painted_color(in.clip, look.color);
        look.normal = unit(painted_normal(in.clip, look.normal, geometric_normal(point)));
        look.roughness = finish.x;
        look.metallic = finish.y;
    }
    return look;
}

fn lit(in: Varyings, point: Point, is_front: bool, look: Look) -> vec3f {
    @if(LIGHT_MAP) take_bake(point.position, geometric_normal(point), in.light_uv, is_front);
    @if(BAKED && !LIGHT_MAP) take_bake(point.position, vec3f(0.0), vec2f(0.0), false);
    var surface = surface_at(point, look);
    var open = look.occlusion;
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
    // Decals lie over the ground's own look.
    @if(DECALS && GROUNDED) {
        surface.diffuse = painted_color(in.clip, surface.diffuse);
        surface.normal = unit(painted_normal(in.clip, surface.normal, geometric_normal(point)));
        surface.roughness = painted_finish(in.clip, vec2f(surface.roughness, 0.0)).x;
    }
    @if(LEDGER && GROUNDED) noted_base = vec4f(surface.diffuse, 0.0);
    var light = emitted(surface, look.glow * authored());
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
    @if(LEDGER) noted_indirect.a = share;
    @if(RIGGED) {
        let rim = rim_light(surface.normal, surface.to_eye, look.color);
        @if(SCATTERS) noted_mirrored += vec4f(rim, 0.0);
        light += rim + from_light(surface, persona.lamps[0]) + from_light(surface, persona.lamps[1]);
    }
    @if(SNOW) light += lighting.sun_on_white * (glint * share);
    @if(FILLED) light += from_light(surface, object.lamps[0]);
    @if(!DARK || TRANSMISSION || RIGGED) light += indirect_light(surface, open);
    @if(BUFFERS) light += surface.diffuse * (1.0 - surface.gloss.x) * diffuse_under(in.clip) + surface.f0 * specular_under(in.clip);
    @if(LAMP_LOOP) light += lamplight(surface, geometric_normal(point), masked, material.backlight);
    return light + direct_light(surface, share);
}

@if(BACKLIT)
fn outline(surface: Surface, sunlit: f32) -> vec3f {
    var sum = sun_color() * (sunlit * grazed(surface.normal, surface.to_eye, lighting.lights[0].toward));
    for (var index = 1u; index < LISTED_LIGHTS; index++) {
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
fn shade(in: Varyings, @builtin(front_facing) is_front: bool) -> Shaded {
    @if(INDEXED) take_material(in.material);
    let point = point_of(in, is_front);
    let look = look_of(in, point);
    @if(LEDGER) noted_base = vec4f(look.color, look.metallic);
    @if(UNLIT) let light = look.color * authored();
    @if(BARE) let light = (look.color + look.glow) * authored();
    @if(!UNLIT && !BARE) let light = lit(in, point, is_front, look);
    cut_out(in);
    var out = vec4f(storable(light), 1.0);
    var clear = 1.0;
    @if(HAZE) clear = clarity(distance(in.position, view.eye));
    @if(HAZE) out = mix(vec4f(lighting.haze.rgb, 1.0), out, clear);
    @if(MISTY) out = vec4f(fogged(out.rgb, in.position), 1.0);
    @if(BLENDED) out *= look.alpha;
    return shaded(out, clear);
}

// Brightest at its outline, so that its form shows.
@if(HIDDEN)
@fragment
fn show_through(in: Varyings) -> @location(0) vec4f {
    cut_out(in);
    if unpack_marks(textureLoad(in_front, vec2i(in.clip.xy), 0)).is_character {
        discard;
    }
    return hidden_color * (1.0 - 0.7 * abs(dot(unit(in.normal), toward_eye(in.position))));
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
    @if(MARKS) @location(2) motion: vec4f,
    @if(MARKS) @location(3) marks: vec4f,
}

@if(PREPASS)
@fragment
fn lay(in: Varyings, @builtin(front_facing) is_front: bool) -> Laid {
    @if(INDEXED) take_material(in.material);
    let point = point_of(in, is_front);
    @if(!CUSTOM) var facet = Facet(shading_normal(point), saturate(material.roughness * maps::metallic_roughness(in.uvs).x), 0u);
    @if(CUSTOM) let look = restyled(look_at(point, saturate(base_color(in.uvs) * in.color)));
    @if(CUSTOM) var facet = Facet(look.normal, look.roughness, 0u);
    var out: Laid;
    @if(MARKS) out.marks = pack_marks(material.marks);
    @if(TRACED) {
        let own = pack_marks(in.trace.x);
        out.marks = vec4f(own.xy, out.marks.z, max(own.w, out.marks.w));
        out.motion = pack_motion(motion_since(in.last_clip, in.clip.xy)) * f32(in.trace.y);
    }
    @if(DEBRIS && MARKS) out.motion = pack_motion(motion_since(in.last_clip, in.clip.xy));
    @if(MARKS && CUSTOM) out.marks.z = floor(look.value * 255.0 + 0.5) / 255.0;
    @if(DEFERRED) {
        // Its material has one roughness, so that byte is free to hold its material and the brightness of its vertices.
        facet.roughness = (64.0 * maps::FOLIAGE + floor(63.0 * sqrt(saturate(in.color.g)) + 0.5)) / 255.0;
        out.motion = pack_leaf(placed(in.uvs, material.placements[0]));
    }
    @if(IS_STANDARD) facet.id |= STANDARD;
    @if(SKINNED) facet.id |= CHARACTER;
    cut_out(in);
    out.facet = pack_facet(facet);
    out.distance = vec4f(max(dot(point.position - view.eye, view.forward), 1e-12));
    return out;
}

@if(!SHADE && !SHADOW && !CORE && !PREPASS && !HIDDEN)
@fragment
fn diagnose(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    @if(INDEXED) take_material(in.material);
    let normal = shading_normal(point_of(in, is_front));
    cut_out(in);
    return mark(normal);
}
