// Sums that blend alike on every device. Not all can blend FP32, and each rounds FP16 in its own way, so a value is
// split into base-16 digits, whose sums FP16 holds exactly. Only the last, worth 1/16384, has a fraction.

const WORTHS: vec4f = vec4f(4.0, 64.0, 1024.0, 16384.0);

fn split(value: f32) -> vec4f {
    let scaled = value * WORTHS;
    let whole = floor(scaled.xyz + 0.5);
    return vec4f(whole, scaled.w) - vec4f(0.0, whole) * 16.0;
}

fn joined(digits: vec4f) -> f32 {
    return dot(digits, 1.0 / WORTHS);
}
