import { chmodSync, copyFileSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { fixture, readJson, scratchFolder } from "../../test/support/process.ts";
import { SumscopeError } from "../errors.ts";
import { Engine } from "../tensor/engine.ts";
import { add } from "../tensor/ops.ts";
import { keyOf } from "./own-cache.ts";
import { indexPytorch } from "./pytorch.ts";
import { openRepository } from "./repository.ts";
import { indexSafetensors } from "./safetensors.ts";
import { loadWeights } from "./weights.ts";

const EXPECTED = readJson(fixture("weights", "expected.json"));
const FORMATS = ["safetensors", "zip.bin", "legacy.bin"];
const standardName = (file) => (file.endsWith(".bin") ? "pytorch_model.bin" : "model.safetensors");

let cache = "";
beforeEach(() => {
  cache = scratchFolder();
  vi.stubEnv("SUMSCOPE_CACHE", cache);
});

function folderWith(file, name = standardName(file)) {
  const folder = scratchFolder();
  copyFileSync(fixture("weights", file), join(folder, name));
  return folder;
}

const load = async (folder) => loadWeights(await openRepository(folder, {}), {});

async function valuesOf(weights, name, shape) {
  const program = new Engine({ threads: 1 }).program({ inputs: {}, outputs: { y: add(weights.get(name, shape), 0) } });
  return [...(await program.run({})).y.data];
}

describe.each(FORMATS)("%s", (format) => {
  test.each(Object.keys(EXPECTED))("gives PyTorch's values from %s", async (type) => {
    const weights = await load(folderWith(`${type}.${format}`));
    for (const [name, { shape, values }] of Object.entries(EXPECTED[type])) {
      expect(await valuesOf(weights, name, shape), name).toEqual(values);
    }
    expect(weights.get("tied", [3, 4])).toBe(weights.get("matrix", [3, 4]));
  });

  test("is refused wherever it is cut off", async () => {
    const folder = folderWith(`fp32.${format}`);
    const path = join(folder, standardName(format));
    for (let size = statSync(path).size - 1; size >= 0; size -= 13) {
      truncateSync(path, size);
      await expect(load(folder), `at ${size} bytes`).rejects.toThrow(/is cut off or damaged/);
    }
  });

  test("gives only clean errors when bytes are changed", async () => {
    const original = readFileSync(fixture("weights", `fp16.${format}`));
    const path = join(scratchFolder(), "weights");
    const changes = fc.array(fc.tuple(fc.nat(original.length - 1), fc.nat(255)), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(changes, async (edits) => {
      writeFileSync(
        path,
        edits.reduce((bytes, [at, value]) => bytes.with(at, value), Uint8Array.from(original)),
      );
      const index = async () => (format === "safetensors" ? indexSafetensors : indexPytorch)(path);
      await index().catch((error) => expect(error).toBeInstanceOf(SumscopeError));
    });
    await fc.assert(property, { seed: 1, numRuns: 400 });
  });
});

test("a newer pickle protocol is read", async () => {
  expect(await valuesOf(await load(folderWith("protocol4.bin")), "matrix", [3, 4])).toEqual(
    EXPECTED.fp32.matrix.values,
  );
});

test.each(["call.zip.bin", "call.legacy.bin"])("%s, which names a function, is refused", async (file) => {
  await expect(load(folderWith(file))).rejects.toThrow(/Refusing .* asks for __builtin__\.print/);
});

test("32-bit safetensors are not copied, and others are converted once", async () => {
  await load(folderWith("fp32.safetensors"));
  expect(readdirSync(cache)).toEqual([]);

  const folder = folderWith("bf16.safetensors");
  await load(folder);
  const [copy] = readdirSync(cache).map((name) => join(cache, name));
  const { mtimeMs, size } = statSync(copy);
  await load(folder);
  expect([readdirSync(cache).length, statSync(copy).mtimeMs]).toEqual([2, mtimeMs]);

  // What is made from the copy is found by its key, which must outlast a change of permissions.
  const [key, whole] = [keyOf(copy), readFileSync(copy)];
  chmodSync(copy, 0o400);
  expect(keyOf(copy)).toBe(key);
  chmodSync(copy, 0o600);
  writeFileSync(copy, Buffer.from(whole).fill(1, whole.length - 8));
  await load(folder);
  expect(readFileSync(copy)).toEqual(whole);

  truncateSync(copy, size - 4);
  expect(await valuesOf(await load(folder), "parameter", [4])).toEqual(EXPECTED.bf16.parameter.values);
});

test("a shard must exist, and lie beside its index", async () => {
  const folder = folderWith("fp32.safetensors", "first.safetensors");
  const withShard = (file) => {
    const index = { weight_map: { matrix: "first.safetensors", other: file } };
    writeFileSync(join(folder, "model.safetensors.index.json"), JSON.stringify(index));
    return load(folder);
  };
  await expect(withShard("second.safetensors")).rejects.toThrow("has no second.safetensors");
  await expect(withShard("../second.safetensors")).rejects.toThrow("must lie beside its index");
});

test("a missing tensor, a wrong shape and an LFS pointer are named", async () => {
  const folder = folderWith("fp32.safetensors");
  const weights = await load(folder);
  expect(() => weights.get("absent", [1])).toThrow("absent is missing");
  expect(() => weights.get("matrix", [4, 3])).toThrow("matrix is [3, 4], not [4, 3]");
  writeFileSync(join(folder, "model.safetensors"), "version https://git-lfs.github.com/spec/v1\noid sha256:0\n");
  await expect(load(folder)).rejects.toThrow("git lfs pull");
});
