// Makes "auto" mean the back end that the test project is named after.
import { expect, test, vi } from "vitest";

vi.mock("../packages/core/src/runtime/backends.js", async (original) => {
  const backends = await original();
  const chooseKernels = (builtIn, option = "auto") =>
    backends.chooseKernels(builtIn, option === "auto" ? process.env.SVM_TEST_BACKEND : option);
  return { ...backends, chooseKernels };
});

test("fits run on this project's back end", async () => {
  const { SVC } = await import("../packages/core/src/index.js");
  expect(new SVC().fit([[0], [1]], [0, 1]).report.backend).toBe(process.env.SVM_TEST_BACKEND);
});
