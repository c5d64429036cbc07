import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { node, ROOT, scratchFolder } from "../support/process.ts";

// A parser that hangs meets the test's time limit, and one that floods memory meets the heap's.
test.each(["pickle", "safetensors", "rouge", "records"])(
  "damaged files give the %s parser only clean errors",
  async (name) => {
    const running = node([
      "--max-old-space-size=256",
      join(ROOT, "test", "input", "fuzz-child.mjs"),
      name,
      scratchFolder(),
    ]);
    onTestFinished(() => running.child.kill("SIGKILL"));
    const { status, stdout, stderr } = await running;
    expect(status, stderr).toBe(0);
    const { accepted, refused, faults, peakMegabytes } = JSON.parse(stdout);
    expect(faults).toEqual([]);
    expect(Math.min(accepted, refused)).toBeGreaterThan(50);
    expect(peakMegabytes).toBeLessThan(512);
  },
);
