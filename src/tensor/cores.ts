// How many threads are worth running. Node 20 counts the host's cores even in a container with a CPU quota, and
// threads beyond the quota only take turns being throttled.
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";

/** `root` stands for the root of the file system. */
export function usableCores(cores = availableParallelism(), root = "/"): number {
  return Math.max(1, Math.min(cores, ...cpuQuotas(root).map(Math.floor)));
}

/** In cores, of this process's control groups and all those above them. */
function cpuQuotas(root: string): number[] {
  // Each line is "number:controllers:path". Version 2 names no controllers.
  const groups = readOptional(join(root, "proc/self/cgroup")).matchAll(/^\d+:([^:\n]*):(.*)$/gm);
  return [...groups].flatMap(([, controllers, path]) => {
    if (controllers && !controllers.split(",").includes("cpu")) return [];
    const files = controllers ? ["cpu.cfs_quota_us", "cpu.cfs_period_us"] : ["cpu.max"];
    const steps = path.split("/");
    return steps.flatMap((_, depth) => {
      const folder = join(root, "sys/fs/cgroup", controllers && "cpu", ...steps.slice(0, depth + 1));
      const [quota, period] = files.flatMap((file) => readOptional(join(folder, file)).split(" ")).map(Number);
      // No limit is written as "max" or as -1.
      return quota > 0 && period > 0 ? quota / period : [];
    });
  });
}

/** Other systems have none of these files, and a container sees only some. */
function readOptional(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}
