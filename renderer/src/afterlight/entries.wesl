// What opaque surfaces write: their light and, where a later pass reads it, the ledger of what that was made of.

struct Shaded {
    @location(0) color: vec4f,
    // Indirect light, and the share of the sun that arrives.
    @if(LEDGER) @location(1) indirect: vec4f,
    // The environment's reflection, and the share of that which is mirrored. Where light scatters, all highlights and 0.
    @if(LEDGER) @location(2) mirrored: vec4f,
    // The root of the base colour, and metalness.
    @if(LEDGER) @location(3) base: vec4f,
}

var<private> noted_indirect: vec4f;
var<private> noted_mirrored: vec4f;
var<private> noted_base: vec4f;

// `clear` is the share of its light that haze lets through.
fn shaded(color: vec4f, clear: f32) -> Shaded {
    @if(!LEDGER) return Shaded(color);
    @if(LEDGER) {
        let base = floor(saturate(vec4f(sqrt(max(noted_base.rgb, vec3f(0.0))), noted_base.a)) * 255.0 + 0.5) / 255.0;
        let indirect = min(noted_indirect * vec4f(vec3f(clear), 1.0), vec4f(30000.0));
        return Shaded(color, indirect, min(noted_mirrored * clear, vec4f(30000.0)), base);
    }
}
