import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { platformName } from "../packages/native/src/platform.js";

/** The sanitizers' run names a build of its own. */
export const addonPath =
  process.env.SVM_TEST_ADDON ??
  fileURLToPath(new URL(`../packages/native/prebuilds/${platformName()}.node`, import.meta.url));

export const lacksNative = !process.env.SVM_TEST_ALL && !existsSync(addonPath);

/** The values of the `backend` option that work here, fastest first. */
export const BACKEND_NAMES = [...(lacksNative ? [] : ["native"]), "wasm", "plain"];
