import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const shared = {
  hookTimeout: 240_000,
  testTimeout: 120_000,
  // Built packages run as Node runs them for users, not through Vite's transform.
  server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
};

/** It installs from the network, and takes a quarter as long as all the others, so it has a command of its own. */
const PACKAGING = "test/packaging.test.ts";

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
    // The tests of Redis and of the browser spend much of their time waiting, and the extra worker uses it.
    maxWorkers: availableParallelism() + 1,
    globalSetup: "test-support/announce-skips.ts",
    projects: [
      {
        test: {
          ...shared,
          name: "all",
          include: ["{packages,apps}/*/test/**/*.test.ts", "test/*.test.ts", `!${PACKAGING}`],
          // The tests start Node a thousand times, and reading a proxy's certificates would take it 0.1 s each time.
          env: { NODE_EXTRA_CA_CERTS: "" },
        },
      },
      { test: { ...shared, name: "packaging", include: [PACKAGING] } },
      onBackend("wasm"),
      onBackend("plain"),
    ],
  },
});
