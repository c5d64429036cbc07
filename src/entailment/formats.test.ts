// The published checkers do not fit in a test, so their formats are tried on tiny encoders (bench/fixtures/checker_formats.py).
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openEncoder, tinyEncoder } from "../../test/support/encoders.ts";
import { EXACT, openChecker } from "../../test/support/ground.ts";
import { readJson, scratchFolder } from "../../test/support/process.ts";
import { formatOf } from "./formats.ts";

const CASES = readJson(tinyEncoder("formats.json"));

const formatAs = async (model, family) =>
  formatOf({ ...(await openEncoder(tinyEncoder(family))), name: `owner/${model}-Large`, labels: ["0", "1"] });

test.each(CASES)("$model on a $family tokenizer gets its authors' input", async (own) => {
  const { ids, types, tokens } = (await formatAs(own.model, own.family)).encode(own.premise, own.hypothesis);
  expect(ids).toEqual(own.ids);
  expect(new Set(types)).toEqual(new Set([0]));
  for (const [i, text] of [own.premise, own.hypothesis].entries()) {
    expect(tokens[i].map(({ position }) => ids[position])).toEqual(tokens[i].map(({ id }) => id));
    expect(tokens[i].map(({ start, end }) => text.slice(start, end).trim()).join("")).toBe(text.replaceAll(" ", ""));
  }
});

test.each(CASES.filter(({ family }) => family === "bert"))("$model's second logit is for support", async (own) => {
  const folder = join(scratchFolder(), `my-${own.model.toLowerCase()}`);
  cpSync(tinyEncoder("bert"), folder, { recursive: true });
  const [{ doubt }] = await (await openChecker(folder, EXACT)).judge([own]);
  expect(doubt).toBeCloseTo(own.logits[0] - own.logits[1], 4);
});

test("a long premise loses its end, and FactCG's question stays whole", async () => {
  const { premise, hypothesis, ids: short } = CASES.find(({ family }) => family === "bert");
  const { ids, truncated } = (await formatAs("FactCG", "bert")).encode(`${premise} `.repeat(50), hypothesis);
  expect(ids.slice(-60)).toEqual(short.slice(-60));
  expect(truncated).toEqual([true, false]);
});

test("a model is not taken for a published one by the name of a folder above it", async () => {
  const encoder = await openEncoder(tinyEncoder("bert"));
  expect(() => formatOf({ ...encoder, name: "/home/minicheck-trials/bert" })).toThrow(/no entailment model/);
});
