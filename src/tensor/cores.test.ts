import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../test/support/process.ts";
import { usableCores } from "./cores.ts";

const VERSION_1 = "5:cpuset:/docker/a\n4:cpu,cpuacct:/docker/a\n0::/\n";
const version1 = (quota) => ({ "cpu/cpu.cfs_quota_us": `${quota}\n`, "cpu/cpu.cfs_period_us": "100000\n" });

test.each([
  ["a system without control groups", undefined, {}, 64],
  ["a container without a quota", "0::/\n", { "cpu.max": "max 100000\n" }, 64],
  ["--cpus 2", "0::/\n", { "cpu.max": "200000 100000\n" }, 2],
  ["--cpus 2.5", "0::/\n", { "cpu.max": "125000 50000\n" }, 2],
  ["--cpus 0.25", "0::/\n", { "cpu.max": "25000 100000\n" }, 1],
  ["a quota above the cores", "0::/\n", { "cpu.max": "9900000 100000\n" }, 64],
  ["a tighter group above", "0::/pod/job\n", { "pod/cpu.max": "300000 100000", "pod/job/cpu.max": "800000 100000" }, 3],
  ["version 1, whose group is mounted as the root", VERSION_1, version1(400000), 4],
  ["version 1 without a quota", VERSION_1, version1(-1), 64],
])("of 64 cores, the usable ones under %s", (_, groups, limits, expected) => {
  const root = scratchFolder();
  const files = Object.entries(limits).map(([path, text]) => [`sys/fs/cgroup/${path}`, text]);
  for (const [path, text] of groups ? [...files, ["proc/self/cgroup", groups]] : files) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  expect(usableCores(64, root)).toBe(expected);
});
