// ONNX Runtime is a native library, which not every machine can load.
import { messageOf, SumscopeError } from "../errors.ts";

/** What to do, by the start of `platform-architecture`. */
const REMEDIES = {
  "darwin-x64":
    "It has no build for Intel Macs: use a Linux container. On Apple silicon, install the arm64 build of Node.",
  linux: "On Linux it needs glibc, which Alpine lacks: use an image such as node:22-slim.",
  win32: "On Windows it needs the Microsoft Visual C++ Redistributable.",
};

export async function loadRuntime(): Promise<typeof import("onnxruntime-node")> {
  // The runtime reports usage to its maker unless told not to. People's work on their own texts stays private.
  process.env.ORT_DISABLE_TELEMETRY ??= "1";
  // CUDA would round the operands of a product to 10 bits of fraction.
  process.env.NVIDIA_TF32_OVERRIDE ??= "0";
  try {
    return await import("onnxruntime-node");
  } catch (error) {
    const machine = `${process.platform}-${process.arch}`;
    const remedies = Object.entries(REMEDIES).flatMap(([start, remedy]) => (machine.startsWith(start) ? remedy : []));
    throw new SumscopeError(
      [
        `ONNX Runtime, which runs the models, cannot be loaded on this ${machine} machine (${messageOf(error).split("\n")[0]}).`,
        ...remedies,
        "Models run on Linux and Windows (x64 or arm64) and on Apple silicon. Commands without a model run anywhere.",
      ].join(" "),
    );
  }
}
