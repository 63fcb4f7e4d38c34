import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{packages,apps}/*/test/**/*.test.ts", "test/*.test.ts"],
    maxWorkers: "100%",
    hookTimeout: 240_000,
    globalSetup: "test-support/announce-skips.ts",
    testTimeout: 120_000,
    // Built packages run as Node runs them for users, not through Vite's transform.
    server: { deps: { external: [/\/packages\/[^/]+\/dist\//] } },
  },
});
