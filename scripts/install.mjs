// Installs the locked dependencies, unless they are already in place.
import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";

const installed = "node_modules/.package-lock.json";
if (!existsSync(installed) || statSync(installed).mtimeMs < statSync("package-lock.json").mtimeMs) {
  // No install script is needed. ONNX Runtime's would download CUDA libraries; its CPU build is in the package.
  // The flags of the npm command that runs this, such as `npm pack --dry-run`, are inherited unless they are undone.
  const { status } = spawnSync("npm ci --include=dev --ignore-scripts --no-dry-run --no-global --loglevel=error", {
    shell: true,
    stdio: ["ignore", process.stderr, process.stderr],
  });
  process.exitCode = status ?? 1;
}
