/**
 * A sum of two floats, the second of which gathers the first's rounding (Kahan). WGSL may reorder arithmetic, which
 * would cancel the correction, so values pass through `params.zero`, which the compiler cannot know to be 0.
 */
export const COMPENSATED_SUM: string = /* wgsl */ `
fn opaque(value: f32) -> f32 {
  return bitcast<f32>(bitcast<u32>(value) ^ params.zero);
}

fn addTo(sum: vec2f, value: f32) -> vec2f {
  let term = opaque(value + sum.y);
  let total = opaque(sum.x + term);
  return vec2f(total, term - opaque(total - sum.x));
}`;
