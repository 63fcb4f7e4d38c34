import { library } from "../../tsup.base.js";

// Each side of `#dawn` is a file of its own, which package.json chooses between.
export default {
  ...library("src/index.ts", "src/dawn.ts", "src/no-dawn.ts"),
  dts: { entry: "src/index.ts" },
  external: ["#dawn"],
};
