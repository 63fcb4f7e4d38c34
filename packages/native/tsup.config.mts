import { library } from "../../tsup.base.js";

// CommonJS, so that core can load it at once and only when it is wanted. It defines no class that could exist twice.
export default { ...library("src/index.ts", "src/internal.ts"), format: "cjs", platform: "node" };
