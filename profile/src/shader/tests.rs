use diptych_hal::{Shader, ShaderFile, Target};

use super::*;

/// Of a fragment shader whose uniform block holds the floats `counts`.
fn cost(body: &str, counts: [f32; 4]) -> ShaderCost {
    let text = format!(
        "@group(0) @binding(0) var<uniform> counts: vec4f;
        @group(0) @binding(1) var map: texture_2d<f32>;
        fn tap(at: i32) -> vec4f {{ return textureLoad(map, vec2i(at), 0); }}
        @fragment fn shade(@location(0) a: vec4f, @location(1) b: vec4f) -> @location(0) vec4f {{ {body} }}"
    );
    let shader = Shader::new(ShaderFile { path: "test.wgsl".into(), text: text.into() });
    let program = shader.compile(&Target::portable().ceiling()).unwrap();
    let way = Way::of(&program, ShaderStage::Fragment, &|_, offset| Some(counts[offset as usize / 4].to_bits()));
    way.cost.as_ref().clone()
}

fn operations(body: &str) -> [u32; 2] {
    let cost = cost(body, [0.0; 4]);
    [cost.vector_operations, cost.scalar_operations]
}

fn fetches(body: &str, counts: [f32; 4]) -> u32 {
    cost(body, counts).fetches.values().sum()
}

#[test]
fn instructions_are_those_that_an_assembler_would_write() {
    let bodies = [
        ("return -abs(a.wzyx);", [0, 0]),
        ("return a * b + a;", [1, 0]),
        ("return a * b + a * a;", [2, 0]),
        ("return vec4f(dot(a, b));", [1, 0]),
        ("return a / b.x;", [1, 1]),
        ("return vec4f(sin(a.xyz), 1.0);", [0, 3]),
        ("return normalize(a);", [2, 1]),
        ("return vec4f(cross(a.xyz, b.xyz), 0.0);", [2, 0]),
        ("return mat4x4f(a, b, a.yzwx, b.yzwx) * a;", [4, 0]),
    ];
    assert_eq!(bodies.map(|(body, _)| (body, operations(body))), bodies);
    assert_eq!(cost("return a * b + a;", [0.0; 4]).lane_operations, 8 + 4);
}

#[test]
fn what_is_constant_dead_or_repeated_costs_nothing() {
    assert_eq!(operations("var x = 2.0; x = cos(x) * 3.0; return a * x;"), [1, 0]);
    assert_eq!(operations("let unused = sin(a) + tap(0); return vec4f(exp(a).x);"), [0, 1]);
    assert_eq!(operations("var none = 0.0; var all = 1.0; return mix(a * all, sin(b) * tap(1), none);"), [0, 0]);
    assert_eq!(fetches("var on = false; if on { return tap(0); } return tap(1) + tap(1);", [0.0; 4]), 1);
}

#[test]
fn uniforms_choose_branches_and_end_loops() {
    let counted = "var sum = a; for (var i = 0; i < i32(counts.x); i++) { sum += tap(i); } return sum;";
    assert_eq!([0.0, 5.0, 3000.0].map(|count| fetches(counted, [count; 4])), [0, 5, 3000]);
    let marked =
        "var sum = a; for (var i = 0; i < 4; i++) { if counts[i] < 0.0 { break; } sum += tap(i); } return sum;";
    assert_eq!(fetches(marked, [1.0, 1.0, -1.0, 1.0]), 2);
    let chosen = "switch i32(counts.x) { case 1, 2: { return tap(0) + tap(1); } default: { return tap(2); } }";
    assert_eq!([1.0, 2.0, 7.0].map(|case| fetches(chosen, [case; 4])), [2, 2, 1]);
}

#[test]
fn what_only_a_pixel_knows_is_counted_at_its_worst() {
    assert_eq!(fetches("if a.x > 0.0 { return tap(0); } return tap(1);", [0.0; 4]), 2);
    assert_eq!(fetches("if tap(0).a < 0.5 { discard; } return a;", [0.0; 4]), 1);
    let bounded =
        cost("var sum = a; for (var i = 0; i < 40 && sum.x < 9.0; i++) { sum += tap(i); } return sum;", [0.0; 4]);
    assert_eq!((bounded.fetches.values().sum::<u32>(), bounded.is_assumed), (40, false));
    for condition in ["sum.x < 9.0", "counts.x == 0.0"] {
        let open =
            cost(&format!("var sum = a; for (var i = 0; {condition}; i++) {{ sum += tap(i); }} return sum;"), [0.0; 4]);
        assert_eq!((open.fetches.values().sum::<u32>(), open.is_assumed), (ASSUMED_ROUNDS, true));
    }
}
