// Other machines, imitated by changing what Node says of this one before the program starts.
import { expect, test } from "vitest";
import { startHub } from "../support/hub-server.ts";
import { CLI, node } from "../support/process.ts";
import { tiny } from "../support/tiny.ts";

const INTEL_MAC = "Object.defineProperties(process, { platform: { value: 'darwin' }, arch: { value: 'x64' } })";
const ALPINE = `
  Object.defineProperty(process, 'platform', { value: 'linux' });
  process.dlopen = () => { throw new Error('Error loading shared library ld-linux-x86-64.so.2') };`;

const input = JSON.stringify({ source: "The old dam held.", summary: "The dam held.", reference: "The dam held." });
const runOn = (machine, args) =>
  node(["--import", `data:text/javascript,${encodeURIComponent(machine)}`, CLI, ...args], { input });

test.each([
  ["an Intel Mac", INTEL_MAC, /darwin-x64 .* no build for Intel Macs/],
  ["Alpine", ALPINE, /ld-linux.* needs glibc, which Alpine lacks/],
])("%s is told that it cannot run models before any is fetched, and still scores", async (_, machine, message) => {
  const { requests } = await startHub({ "tiny/t5": tiny("t5-summarizer") });
  for (const command of ["summarize", "ground"]) {
    const { status, stderr } = await runOn(machine, [command]);
    expect([status, requests]).toEqual([1, []]);
    expect(stderr).toMatch(message);
    expect(stderr).not.toContain("bug");
  }
  expect((await runOn(machine, ["score"])).stdout).toContain("1.00000");
});
