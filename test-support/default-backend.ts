// Makes "auto" mean the back end that the test project is named after.
import { expect, test, vi } from "vitest";

vi.mock("../packages/core/src/runtime/runtime.js", async (original) => {
  const runtime = await original();
  const fitRuntime = ({ backend = "auto", ...options }, gpu) =>
    runtime.fitRuntime({ ...options, backend: backend === "auto" ? process.env.SVM_TEST_BACKEND : backend }, gpu);
  return { ...runtime, fitRuntime };
});

test("fits run on this project's back end", async () => {
  const { SVC } = await import("../packages/core/src/index.js");
  expect(new SVC().fit([[0], [1]], [0, 1]).report.backend).toBe(process.env.SVM_TEST_BACKEND);
});
