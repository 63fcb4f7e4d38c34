import { expect } from "vitest";

const flat = (values) => Array.from(values).flatMap((value) => (typeof value === "number" ? value : flat(value)));

/** Every entry agrees to `tolerance` times the largest expected one, or times `scale` if that is given. */
export function expectClose(actual, expected, tolerance, scale = undefined) {
  const [got, wanted] = [flat([actual]), flat([expected])];
  expect(got.length).toBe(wanted.length);
  const worst = got.reduce((most, value, k) => Math.max(most, Math.abs(value - wanted[k])), 0);
  expect(worst).toBeLessThanOrEqual(
    tolerance * (scale ?? wanted.reduce((most, value) => Math.max(most, Math.abs(value)), 0)),
  );
}

/** The call throws an SvmError with this code, and its message matches every pattern. */
export function expectRefusal(call, code, ...patterns) {
  let error;
  try {
    call();
  } catch (thrown) {
    error = thrown;
  }
  expect(error, "the call should have been refused").toMatchObject({ name: "SvmError", code });
  for (const pattern of patterns) expect(error.message).toMatch(pattern);
  return error;
}

/** Runs `work` as an engine without WebAssembly would. */
export function withoutWasm(work) {
  const original = globalThis.WebAssembly;
  globalThis.WebAssembly = undefined;
  try {
    return work();
  } finally {
    globalThis.WebAssembly = original;
  }
}
