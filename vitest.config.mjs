import { availableParallelism } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";

const offline = {
  name: "offline",
  include: ["src/**/*.test.ts", "test/*/*.test.ts"],
  exclude: ["test/models", "test/package"],
  testTimeout: 120_000,
  hookTimeout: 120_000,
  unstubEnvs: true,
  globalSetup: "test/support/skip-notice.ts",
  // No test reaches the Hub by accident, or writes to the user's own cache.
  env: { HF_HUB_OFFLINE: "1", SUMSCOPE_CACHE: join(import.meta.dirname, "node_modules", ".cache", "sumscope") },
};

// The first run downloads the checkpoints.
const models = { name: "models", include: ["test/models/*.test.ts"], testTimeout: 600_000, fileParallelism: false };

const packaged = { name: "package", include: ["test/package/*.test.ts"], testTimeout: 600_000 };

export default defineConfig({
  test: {
    // By default one core is left idle, which on a machine of two is half.
    maxWorkers: availableParallelism(),
    projects: [{ test: offline }, { test: models }, { test: packaged }],
  },
});
