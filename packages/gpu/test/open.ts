import { useSoftwareGpu } from "../../../test-support/gpu.js";
import { openDawn } from "../src/dawn.js";
import { openWithin } from "../src/open.js";

/** A few hundred rows then take several buffers, dispatches and working sets, as a million do within the real limits. */
const SMALL_LIMITS = { memoryBytes: Infinity, bufferBytes: 2 ** 15, work: 2 ** 19 };

/** `change` may alter the WebGPU device before it is used, and `info` what its adapter says of itself. */
export async function openSmallGpu(limits = {}, change = () => {}, info = undefined) {
  useSoftwareGpu();
  const api = await openDawn();
  const requestAdapter = async (options) => {
    const adapter = await api.requestAdapter(options);
    const device = await adapter.requestDevice();
    change(device);
    return { info: info ?? adapter.info, requestDevice: async () => device };
  };
  return openWithin({ api, requestAdapter }, { ...SMALL_LIMITS, ...limits });
}

/** Replaces a method, and gives the replacement the original. */
export function intercept(object, name, replacement) {
  const original = object[name].bind(object);
  object[name] = (...given) => replacement(original, ...given);
}

/** How much each of the GPU's statistics grew during `work`. */
export async function usageOf({ internal: { statistics } }, work) {
  const before = { ...statistics };
  const result = await work();
  return { result, ...Object.fromEntries(Object.keys(before).map((key) => [key, statistics[key] - before[key]])) };
}
