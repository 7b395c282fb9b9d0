import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts"],
    globalSetup: ["tests/global-setup.ts", "tests/template-setup.ts"],
    tags: [{ name: "long", description: "Run by `npm run test:all` only." }],
    // Many tests start a Temporal server. The limits catch a hang; they measure nothing.
    testTimeout: 600_000,
    hookTimeout: 240_000,
    maxWorkers: 3,
  },
});
