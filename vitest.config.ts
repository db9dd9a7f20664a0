import { defineConfig } from "vitest/config"

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: "test/support/build.ts",
    // Many tests start the real binary, and share the machine with one another.
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Loading Effect again for every file would take longer than the tests.
    isolate: false
  }
})
