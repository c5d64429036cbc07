import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

/** Chromium's Vulkan driver, which runs WebGPU on the CPU. Naming one makes its tests fail, and not skip, without it. */
export const SOFTWARE_GPU = process.env.SUMSCOPE_VULKAN_DRIVER ?? "/usr/lib/chromium/vk_swiftshader_icd.json";

const hasLoader = () => spawnSync("/sbin/ldconfig", ["-p"], { encoding: "utf8" }).stdout?.includes("libvulkan.so.1");

export const HAS_SOFTWARE_GPU =
  process.env.SUMSCOPE_VULKAN_DRIVER !== undefined || (existsSync(SOFTWARE_GPU) && hasLoader());
