import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

/** The public data sets, which the repository doesn't hold. */
export const sharedPath = (name) => `${process.env.SVM_SHARED ?? pathOf("../../shared")}/${name}`;

/** Their tests are skipped without them, unless SVM_TEST_ALL demands every test that SVM_SHARED=none doesn't excuse. */
export const lacksSharedData =
  process.env.SVM_SHARED === "none" || (!existsSync(sharedPath("data")) && !process.env.SVM_TEST_ALL);

export const fixturePath = (name) => pathOf(`fixtures/${name}`);

/** "NaN" and "Infinity" stand for the numbers. */
export const readCases = (name) =>
  JSON.parse(readFileSync(fixturePath(name), "utf8"), (_, value) =>
    value === "NaN" || value === "Infinity" ? Number(value) : value,
  );
