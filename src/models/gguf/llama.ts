// llama.cpp, through the prebuilt binaries of node-llama-cpp, which only the users of GGUF files install.
import type { Llama } from "node-llama-cpp";
import { codeOf, messageOf, option, SumscopeError } from "../../errors.ts";
import type { Device } from "../../tensor/devices.ts";

export interface LlamaCpp {
  library: typeof import("node-llama-cpp");
  llama: Llama;
  /** For a promise's `catch`: says what failed, and why, which llama.cpp tells only its log. */
  blame(failure: string): (error: unknown) => never;
}

const INSTALL = "npm install --ignore-scripts node-llama-cpp@3.21.1";

const opened = new Map<Device, LlamaCpp>();

export async function openLlamaCpp(device: Device): Promise<LlamaCpp> {
  const known = opened.get(device);
  if (known) return known;
  const library = await import("node-llama-cpp").catch((error: unknown) => {
    if (codeOf(error) !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new SumscopeError(`A GGUF model needs llama.cpp. Where Sumscope is installed, run: ${INSTALL}`);
  });
  const logged: string[] = [];
  const llama = await library
    .getLlama({
      gpu: backendFor(device),
      build: "never",
      progressLogs: false,
      maxThreads: 0,
      logLevel: library.LlamaLogLevel.error,
      logger: (_, message) => logged.push(message.trim()),
    })
    .catch(() => {
      const advice = device === "cpu" ? "" : `Check the GPU's driver, or use ${option("device", "cpu")}. `;
      throw new SumscopeError(`No prebuilt llama.cpp runs here on ${device}. ${advice}To fetch them all: ${INSTALL}`);
    });
  const blame = (failure: string) => (error: unknown) => {
    const [reason = messageOf(error)] = logged.splice(0);
    throw new SumscopeError(`${failure}: ${reason}`);
  };
  opened.set(device, { library, llama, blame });
  return { library, llama, blame };
}

/** `webgpu` stands for the drivers that WebGPU would use. Apple's chips have one build, which also runs on the CPU. */
function backendFor(device: Device): false | "cuda" | "metal" | "vulkan" {
  const isMac = process.platform === "darwin";
  if (device === "cpu") return isMac && process.arch === "arm64" && "metal";
  return device === "cuda" ? "cuda" : isMac ? "metal" : "vulkan";
}
