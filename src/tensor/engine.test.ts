import { realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../test/support/process.ts";
import { floats } from "./array.ts";
import { Engine } from "./engine.ts";
import { gradients } from "./gradients.ts";
import { add, input, matmul, multiply, reshape, stored } from "./ops.ts";
import { differentiate } from "./pullback.ts";

function storedValues(values, shape, offset = 0) {
  const file = join(realpathSync(scratchFolder()), "weights");
  writeFileSync(file, Buffer.concat([Buffer.alloc(offset), Buffer.from(Float32Array.from(values).buffer)]));
  return stored({ file, offset, shape });
}

test("weights are read in place, from several folders and at any offset, and have gradients", async () => {
  const [weight, bias, x] = [storedValues([1, 2, 3, 4], [2, 2], 3), storedValues([10, 20], [2]), input(["rows", 2])];
  const y = add(matmul(x, weight), bias);
  const [byWeight, byBias] = gradients(y, [weight, bias]);
  const program = new Engine().program({ inputs: { x }, outputs: { y, byWeight, byBias } });

  const results = await program.run({ x: floats([1, 0, 5, 7], [2, 2]) });
  expect([...results.y.data]).toEqual([11, 22, 36, 58]);
  expect([...results.byWeight.data]).toEqual([6, 6, 7, 7]);
  expect([...results.byBias.data]).toEqual([2, 2]);
});

test("one forward pass serves many backward passes, which may stop early in time", async () => {
  const [x, scale] = [input([1]), input(["time"])];
  const output = multiply(multiply(scale, x), x);
  const forward = differentiate(new Engine(), { x, scale }, output, x);

  const pass = await forward({ x: floats([3]), scale: floats([1, 10, 100]) });
  expect([...pass.output.data]).toEqual([9, 90, 900]);
  expect([...(await pass.pullBack(floats([0, 0, 1, 1, 1, 1], [2, 3]))).data]).toEqual([600, 666]);
  expect([...(await pass.pullBack(floats([0, 1], [1, 2]))).data]).toEqual([60]);
});

test("shapes are checked as the graph is built", () => {
  expect(() => add(input(["a", 3]), input(["b", 3]))).toThrow("[a, 3] and [b, 3] do not broadcast");
  expect(() => matmul(input([2, 3]), input([4, 5]))).toThrow("Cannot multiply");
  expect(() => reshape(input(["a", 6]), ["a", 4])).toThrow("Cannot reshape");
});

test("a disposed engine says so", async () => {
  const [engine, x] = [new Engine(), input([1])];
  const program = engine.program({ inputs: { x }, outputs: { y: add(x, 1) } });
  await program.run({ x: floats([1]) });
  await engine.dispose();
  await expect(program.run({ x: floats([1]) })).rejects.toThrow("disposed");
});
