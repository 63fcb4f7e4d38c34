// For @svm/core, which is released in step with this package. Not a public interface.
export { loadAddon } from "./addon.js";
export { loadBackend, type NativeBackend } from "./backend.js";
export { platformName } from "./platform.js";
