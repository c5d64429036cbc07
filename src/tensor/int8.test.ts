import { readdirSync, realpathSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../../test/support/process.ts";
import { int8Cache } from "../checkpoint/int8-cache.ts";
import { seededRandom } from "../stats/random.ts";
import { floats, rowOf } from "./array.ts";
import { Engine } from "./engine.ts";
import { activationLevels } from "./int8.ts";
import { input, matmul, stored } from "./ops.ts";

const COLUMNS = 24;
/** The bounds on errors are for activations of 8 bits. A CPU without VNNI has 7, and steps that are twice as large. */
const STEP = 127 / (await activationLevels());
const random = seededRandom(1);
const noise = (length) => Array.from({ length }, () => Math.fround(2 * random() - 1));

/** A product with weights [COLUMNS, inner], which are stored in either layout. */
function productWith(weights, transposeB = true) {
  const [folder, cache, inner] = [realpathSync(scratchFolder()), scratchFolder(), weights[0].length];
  vi.stubEnv("SUMSCOPE_CACHE", cache);
  const file = join(folder, "weights");
  const write = (rows) =>
    writeFileSync(file, Float32Array.from(transposeB ? rows.flat() : rows[0].flatMap((_, i) => rows.map((w) => w[i]))));
  write(weights);
  async function run(rows) {
    const engine = new Engine({ threads: 1, int8Files: int8Cache({}) });
    onTestFinished(() => engine.dispose());
    const x = input(["rows", inner]);
    const y = matmul(x, stored({ file, offset: 0, shape: transposeB ? [COLUMNS, inner] : [inner, COLUMNS] }), {
      transposeB,
    });
    return (
      await engine.program({ inputs: { x }, outputs: { y } }).run({ x: floats(rows.flat(), [rows.length, inner]) })
    ).y;
  }
  const cached = () =>
    readdirSync(cache)
      .flatMap((key) => readdirSync(join(cache, key)).map((name) => join(cache, key, name)))
      .filter((path) => !path.endsWith(".crc"));
  return { run, write, cached };
}

const matrix = (inner) => Array.from({ length: COLUMNS }, () => noise(inner));

function relativeError(actual, row, weights) {
  const exact = weights.map((column) => column.reduce((total, w, i) => total + w * row[i], 0));
  return Math.hypot(...exact.map((value, j) => actual[j] - value)) / Math.hypot(...exact);
}

test.each([
  [128, true],
  [128, false],
  [48, true],
  [30, false],
])(
  "a product over %i channels is rounded, but close, in rows of any size (transposed: %s)",
  async (inner, transposed) => {
    const weights = matrix(inner);
    const rows = [1e-6, 1, 1e6].map((size) => noise(inner).map((value) => size * value));
    const y = await productWith(weights, transposed).run([...rows, Array(inner).fill(0)]);
    for (const [i, row] of rows.entries()) {
      expect(relativeError(rowOf(y, i), row, weights)).toBeGreaterThan(1e-4);
      expect(relativeError(rowOf(y, i), row, weights)).toBeLessThan(0.025 * STEP);
    }
    expect(rowOf(y, 3).every((value) => value === 0)).toBe(true);
  },
);

test("one huge channel leaves the others their levels", async () => {
  // Without the rotation, the other channels would have one level on each side, and an error of a half.
  const weights = matrix(64).map((column) => column.with(5, 0));
  const row = noise(64).with(5, 127);
  expect(relativeError((await productWith(weights).run([row])).data, row, weights)).toBeLessThan(0.2 * STEP);
});

test("the largest activations times the largest weights do not overflow", async () => {
  // A single channel is rotated into a block of values that are all as large as can be.
  const row = Array(64).fill(0).with(0, 1);
  const y = await productWith(Array(COLUMNS).fill(row)).run([row]);
  for (const value of y.data) expect(value).toBeCloseTo(1, 4);
});

test("a row's result is the same in any company", async () => {
  const { run } = productWith(matrix(128));
  const row = noise(128);
  const crowd = Array.from({ length: 40 }, () => noise(128).map((value) => 1000 * value));
  expect(rowOf(await run(crowd.with(17, row)), 17)).toEqual((await run([row])).data);
});

test("converted weights are kept, and made again if they are cut off, damaged or the checkpoint changes", async () => {
  const [weights, others, row] = [matrix(64), matrix(64), noise(64)];
  const { run, write, cached } = productWith(weights);
  const first = await run([row]);
  const [file] = cached();
  const { ino } = statSync(file);
  expect(await run([row])).toEqual(first);
  expect(statSync(file).ino).toBe(ino);

  truncateSync(file, 100);
  expect(await run([row])).toEqual(first);
  writeFileSync(file, Buffer.alloc(statSync(file).size, 1));
  expect(await run([row])).toEqual(first);
  write(others);
  expect(relativeError((await run([row])).data, row, others)).toBeLessThan(0.025 * STEP);
  expect(cached()).toHaveLength(2);
});
