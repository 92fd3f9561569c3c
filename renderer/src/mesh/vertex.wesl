// A stored vertex, and where its morph targets, its bones, the wind or a simulation put it.

@if(SWARMED) import package::carried::swarmed;
@if(DAMAGED) import package::carried::shard_rows;
@if(PLANT) import package::factors::Growth;
@if(PLANT && INDEXED) import package::factors::materials;
@if(PLANT && !INDEXED) import package::factors::material;
@if(TERRAIN) import package::ground::{covering_at, ground, point_under, tile_vertex};
@if(IMPOSTOR) import package::impostor::card_corner;
import package::morph::{morph, shift};
@if(PLANT) import package::plant::{sunk, swayed};
import package::view::{normalize_or, view};

// Three rows of a matrix for each bone.
@if(!MORPHED) @group(2) @binding(0) var<uniform> bones: array<vec4f, 384>;
@if(MORPHED) @group(2) @binding(0) var<uniform> bones: array<vec4f, 288>;
@if(LISTED) @group(2) @binding(6) var<storage> transforms: array<mat3x4f>;

struct Vertex {
    @if(MORPHED) @builtin(vertex_index) index: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec4f,
    @location(2) tangent: vec4f,
    @location(3) uvs: vec4f,
    @location(4) color: vec4f,
    @if(SKINNED) @location(5) joints: vec4u,
    @if(SKINNED) @location(6) weights: vec4f,
    @if(!SKINNED && !SWARMED && !LISTED) @location(5) row_x: vec4f,
    @if(!SKINNED && !SWARMED && !LISTED) @location(6) row_y: vec4f,
    @if(!SKINNED && !SWARMED && !LISTED) @location(7) row_z: vec4f,
    // The index of its transform, and that of its material.
    @if(LISTED) @location(5) listing: vec2u,
    @if(PAGED) @location(8) material: u32,
    @if(SWARMED) @builtin(instance_index) slot: u32,
    // See `Trace`.
    @if(TRACED && !SKINNED) @location(8) last_x: vec4f,
    @if(TRACED && !SKINNED) @location(9) last_y: vec4f,
    @if(TRACED && !SKINNED) @location(10) last_z: vec4f,
    @if(TRACED && !SKINNED) @location(11) trace: vec2u,
    @if(TRACED && SKINNED) @location(13) trace: vec2u,
}

// Those of the last picture.
@group(2) @binding(20) var<uniform> last_bones: array<vec4f, 384>;

fn last_bone(joint: u32, weight: f32) -> mat3x4f {
    return mat3x4f(last_bones[3u * joint], last_bones[3u * joint + 1u], last_bones[3u * joint + 2u]) * weight;
}

@if(TRACED)
fn last_rows_of(in: Vertex) -> mat3x4f {
    @if(!SKINNED) return mat3x4f(in.last_x, in.last_y, in.last_z);
    @if(SKINNED && !LAST_BONES) return rows_of(in);
    @if(SKINNED && LAST_BONES) {
        let weights = in.weights / dot(in.weights, vec4f(1.0));
        return last_bone(in.joints.x, weights.x) + last_bone(in.joints.y, weights.y) + last_bone(in.joints.z, weights.z) + last_bone(in.joints.w, weights.w);
    }
}

fn bone(joint: u32, weight: f32) -> mat3x4f {
    return mat3x4f(bones[3u * joint], bones[3u * joint + 1u], bones[3u * joint + 2u]) * weight;
}

@if(SKINNED)
fn rows_of(in: Vertex) -> mat3x4f {
    // Rounded weights no longer sum to 1, which far from the origin would tear the mesh.
    let weights = in.weights / dot(in.weights, vec4f(1.0));
    return bone(in.joints.x, weights.x) + bone(in.joints.y, weights.y) + bone(in.joints.z, weights.z) + bone(in.joints.w, weights.w);
}

@if(SWARMED)
fn rows_of(in: Vertex) -> mat3x4f {
    return swarmed(in.slot).rows;
}

@if(!SKINNED && !SWARMED && !LISTED)
fn rows_of(in: Vertex) -> mat3x4f {
    @if(!TERRAIN) return mat3x4f(in.row_x, in.row_y, in.row_z);
    @if(TERRAIN) return mat3x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0);
}

@if(LISTED)
fn rows_of(in: Vertex) -> mat3x4f {
    return transforms[in.listing.x];
}

@if(INDEXED)
fn material_of(in: Vertex) -> u32 {
    @if(LISTED) return in.listing.y;
    @if(PAGED) return in.material;
}

@if(PLANT)
fn growth_of(in: Vertex) -> Growth {
    @if(INDEXED) return materials[material_of(in)].material.growth;
    @if(!INDEXED) return material.growth;
}

// Eighths of a texel ride in the normal's last place, and in the size of the tangent's sign.
fn light_uv(stored: Vertex) -> vec2f {
    return floor(vec2f(stored.normal.w, abs(stored.tangent.w)) * 32767.0 + 0.25) * 0.125;
}

fn morphed(stored: Vertex) -> Vertex {
    var vertex = stored;
    @if(UNWRAPPED) vertex.tangent.w = sign(stored.tangent.w);
    @if(WHITE) vertex.color = vec4f(1.0);
    @if(MORPHED) vertex.position += shift(stored.index, morph.offsets[0].x).xyz;
    @if(MORPHED && !SHADOW) vertex.normal += shift(stored.index, morph.offsets[0].y);
    @if(MORPHED && (TANGENTS || RIBBON)) vertex.tangent += vec4f(shift(stored.index, morph.offsets[0].z).xyz, 0.0);
    @if(MORPHED && (!SHADOW || MASKED)) {
        vertex.uvs += shift(stored.index, morph.offsets[0].w);
        vertex.color += shift(stored.index, morph.offsets[1].x);
    }
    @if(SWARMED && !SHADOW) vertex.color *= vec4f(swarmed(stored.slot).tint, 1.0);
    @if(DAMAGED) {
        let shard = shard_rows(stored.uvs.zw);
        vertex.position = vec4f(vertex.position, 1.0) * shard;
        vertex.normal = vec4f(vec4f(vertex.normal.xyz, 0.0) * shard, 0.0);
        vertex.tangent = vec4f(vec4f(vertex.tangent.xyz, 0.0) * shard, vertex.tangent.w);
        vertex.uvs = vertex.uvs.xyxy;
    }
    @if(TERRAIN) {
        vertex.position = tile_vertex(stored.position.xz, stored.row_x);
        vertex.uvs = point_under(vertex.position.xz).xyxy;
        @if(!SHADOW) vertex.normal = vec4f(covering_at(vertex.position.xz, stored.row_x.z * ground.spacing.x).normal, 0.0);
    }
    @if(PLANT && !IMPOSTOR) {
        vertex.position = swayed(vertex.position, stored.uvs.zw, rows_of(stored), growth_of(stored));
        vertex.uvs = vertex.uvs.xyxy;
    }
    @if(IMPOSTOR) {
        let card = card_corner(stored.uvs.xy, rows_of(stored), growth_of(stored));
        vertex.position = card.position;
        vertex.uvs = card.uvs;
    }
    @if(PLANT) vertex.position = sunk(vertex.position, rows_of(stored), growth_of(stored));
    return vertex;
}

// An end that is behind the eye is brought before it, since a ribbon through the eye's plane would twist.
fn before_eye(position: vec3f, along: vec3f) -> vec3f {
    let lack = (0.5 * view.near - dot(position - view.eye, view.forward)) * view.perspective;
    let rise = dot(along, view.forward);
    return select(position, position + along * (lack / rise), lack > 0.0 && abs(rise) > 1e-6 * length(along));
}

// Half a pixel to one side of a line, measured along the axis that the line crosses.
fn sideways(clip: vec4f, along: vec3f) -> vec2f {
    let onward = view.world_to_clip * vec4f(along, 0.0);
    let heading = normalize_or(vec3f((onward.xy * clip.w - clip.xy * onward.w) * view.size, 0.0), vec3f(0.0)).xy;
    return vec2f(-heading.y, heading.x) * (max(abs(heading.x), abs(heading.y)) * clip.w) / view.size;
}

// Keeps normals upright under uneven scale, with no inverse. A mirroring transform turns them inside out.
fn cofactors_of(rows: mat3x4f) -> mat3x3f {
    return mat3x3f(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
}
