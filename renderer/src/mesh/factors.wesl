struct Placement {
    // A 2×2 matrix.
    linear: vec4f,
    // An offset, and which set of coordinates it follows.
    rest: vec4f,
}

// What a plant's vertices move by. See `Growth`.
struct Growth {
    radius: f32,
    bottom: f32,
    top: f32,
    leaf: f32,
    sway: f32,
    // 1 over the distance at which it has sunk.
    nearness: f32,
    // Along a side of its colour map.
    texels: f32,
    // The share of its alpha that each mip level adds, since a cut-out would otherwise waste away.
    fattening: f32,
}

struct Material {
    base_color: vec4f,
    emissive: vec3f,
    cutoff: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    f0: vec3f,
    specular: f32,
    sheen_color: vec3f,
    sheen_roughness: f32,
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal_scale: f32,
    iridescence: f32,
    film_thickness: vec2f,
    film_ior: f32,
    anisotropy: f32,
    // The cosine and sine of the anisotropy's rotation.
    grain: vec2f,
    ior: f32,
    dispersion: f32,
    // The share of light lost per metre.
    absorption: vec3f,
    thickness: f32,
    transmission: f32,
    backlight: f32,
    // For the simple model: its highlight's exponent and strength, and what it mirrors when seen edge on.
    exponent: f32,
    highlight: f32,
    rim_gloss: f32,
    translucency: f32,
    ground_blend: f32,
    // See `marks.wesl`.
    marks: u32,
    // And the rows that take both sets of texture coordinates to those of most maps, and of the occlusion map.
    shared_offsets: vec4f,
    shared_rows: array<vec4f, 2>,
    occlusion_rows: array<vec4f, 2>,
    growth: Growth,
    @if(!SIMPLE || PAGED) placements: array<Placement, 17>,
    @if(SIMPLE && !PAGED) placements: array<Placement, 1>,
}

@if(!INDEXED) @group(1) @binding(0) var<uniform> material: Material;

@if(INDEXED)
struct Slot {
    @if(LISTED) @size(1024) material: Material,
    @if(PAGED) material: Material,
    @if(PAGED) padding: array<vec4f, 12>,
}

// One multi-draw has many materials, so a shader starts by taking its own.
@if(LISTED) @group(2) @binding(7) var<storage> materials: array<Slot>;
@if(PAGED) @group(1) @binding(0) var<uniform> materials: array<Slot, 16>;
@if(INDEXED) var<private> material: Material;
// Those that are listed together all place their maps like this one.
// Mip levels go by neighbouring pixels, for which some drivers load no storage.
@if(LISTED) @group(1) @binding(0) var<uniform> alike: Material;

@if(INDEXED)
fn take_material(index: u32) {
    material = materials[index].material;
}

// Where a map is read. `uvs` holds both sets of texture coordinates.
fn placed(uvs: vec4f, map: Placement) -> vec2f {
    let uv = select(uvs.xy, uvs.zw, map.rest.z > 0.5);
    return map.linear.xy * uv.x + map.linear.zw * uv.y + map.rest.xy;
}
