import { defineConfig } from "vitest/config";

const shared = {
  hookTimeout: 240_000,
  testTimeout: 120_000,
  // Built packages run as Node runs them for users, not through Vite's transform.
  server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
  // The tests start Node hundreds of times, and reading a proxy's certificates would take it 0.1 s each time.
  env: { NODE_EXTRA_CA_CERTS: "" },
};

/** It installs from the network and is slow, so it has a command of its own. */
const PACKAGING = "test/packaging.test.ts";
/** These replace globals or modules, or load a driver, so each needs a process of its own. */
const ISOLATED = [
  "packages/core/test/{hosts,strategies}.test.ts",
  "packages/{cluster,gpu}/test/*.test.ts",
  "apps/*/test/gpu.test.ts",
];

/** The hard cases, the reference decisions and the property tests run again on each of the slower back ends. */
const onBackend = (name: string) => ({
  test: {
    ...shared,
    name,
    include: ["packages/core/test/{cases,reference,theory}.test.ts"],
    env: { SVM_TEST_BACKEND: name },
    setupFiles: "test-support/default-backend.ts",
  },
});

export default defineConfig({
  test: {
    maxWorkers: "100%",
    globalSetup: "test-support/announce-skips.ts",
    projects: [
      {
        test: {
          ...shared,
          name: "all",
          include: ["{packages,apps}/*/test/**/*.test.ts", "test/*.test.ts"],
          exclude: [PACKAGING, ...ISOLATED],
          isolate: false,
        },
      },
      { test: { ...shared, name: "isolated", include: ISOLATED } },
      { test: { ...shared, name: "packaging", include: [PACKAGING], env: {} } },
      onBackend("wasm"),
      onBackend("plain"),
    ],
  },
});
