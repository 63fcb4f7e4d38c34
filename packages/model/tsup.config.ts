import { library } from "../../tsup.base.js";

// Each side of `#native` is a file of its own, which package.json chooses between.
const side = { ...library(), dts: false, clean: false };

export default [
  { ...library("src/index.ts", "src/internal.ts"), external: ["#native"], clean: ["!*-native.*"] },
  { ...side, entry: ["src/runtime/no-native.ts"] },
  { ...side, entry: ["src/runtime/locate-native.cts"], format: "cjs" },
];
