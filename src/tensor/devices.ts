export const DEVICE_NAMES = ["cpu", "webgpu", "cuda"] as const;

export type Device = (typeof DEVICE_NAMES)[number];

export const PRECISIONS = ["float32", "int8"] as const;

/** Of the products with a model's weights. Everything else is in 32-bit floats. */
export type Precision = (typeof PRECISIONS)[number];

/** What a machine needs before a GPU can be used. */
export const DEVICE_NEEDS: Record<Exclude<Device, "cpu">, string> = {
  webgpu:
    "WebGPU needs a GPU driver for Vulkan, Metal or Direct3D 12. On Linux, install your card's Vulkan driver and " +
    "the Vulkan loader (libvulkan1 on Debian and Ubuntu).",
  cuda:
    "CUDA needs Linux on x64, an NVIDIA driver, CUDA 12, cuDNN 9, and ONNX Runtime's CUDA libraries, which " +
    '"ONNXRUNTIME_NODE_INSTALL=cuda12 node node_modules/onnxruntime-node/script/install.js" fetches.',
};
