// For @svm/core, which is released in step with this package. Not a public interface.
export { loadBackend, type NativeBackend } from "./backend.js";
