import { expect, test, vi } from "vitest";
import { lower } from "./lower.ts";
import { add, input, matmul, stored } from "./ops.ts";

vi.mock("node:path", async (original) => (await original()).win32);

test("on Windows, a model names only files under one folder, and holds what lies on another drive", () => {
  const [x, file] = [input(["rows", 4]), "D:\\models\\model.safetensors"];
  const product = matmul(x, stored({ file, offset: 0, shape: [4, 8] }));
  const y = add(product, stored({ file, offset: 128, shape: [8] }));
  const int8 = { files: new Map([[product, "C:\\cache\\key\\0-4x8"]]), levels: 127 };
  const readStored = vi.fn(({ shape }) => ({ shape, data: new Float32Array(shape[0] * (shape[1] ?? 1)).fill(0.3) }));
  const { model, folder } = lower({ x }, { y }, { device: "cpu", int8, readStored });
  expect(folder).toBe("C:\\cache\\key");
  expect(Buffer.from(model).toString("latin1")).not.toMatch(/[CD]:\\/);
  expect(Buffer.from(model).includes(Buffer.from(new Float32Array(8).fill(0.3).buffer))).toBe(true);
  expect(readStored.mock.calls.map(([{ offset }]) => offset)).toEqual([128]);
});
