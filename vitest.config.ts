import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const shared = {
  hookTimeout: 240_000,
  testTimeout: 120_000,
  // Built packages run as Node runs them for users, not through Vite's transform.
  server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
  // The tests start Node hundreds of times, and reading a proxy's certificates would take it 0.1 s each time.
  env: { NODE_EXTRA_CA_CERTS: "" },
};

/** For `npm run test:slow`: the tarballs, Chromium, the software GPU, Redis, huge inputs, and the public data sets. */
const SLOW = [
  "test/{packaging,publish}.test.ts",
  "apps/demo/test/{firefox,phone,playground,tour,your-data,your-data-*}.test.ts",
  "apps/site/test/site.test.ts",
  "apps/bench/test/*.test.ts",
  "packages/cluster/test/{recovery,redis-faults,search}.test.ts",
  "apps/cli/test/{cluster,decisions,gpu,lost-files,tables,text}.test.ts",
  "packages/gpu/test/{browser,conformance,faults,fits}.test.ts",
  "packages/data/test/robustness.test.ts",
  "packages/core/test/{many-classes,model-fuzz,refit,workloads}.test.ts",
  "packages/qp/test/maros-meszaros.test.ts",
];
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
    // The tests of Redis and of the browser spend much of their time waiting, and the extra worker uses it.
    maxWorkers: availableParallelism() + 1,
    globalSetup: "test-support/announce-skips.ts",
    projects: [
      {
        test: {
          ...shared,
          name: "all",
          include: ["{packages,apps}/*/test/**/*.test.ts", "test/*.test.ts"],
          exclude: [...SLOW, ...ISOLATED],
          isolate: false,
        },
      },
      { test: { ...shared, name: "isolated", include: ISOLATED, exclude: SLOW } },
      { test: { ...shared, name: "slow", include: SLOW, env: {}, testTimeout: 300_000 } },
      onBackend("wasm"),
      onBackend("plain"),
    ],
  },
});
