// The metrics support and coverage, on a tiny checker.
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { cover, fitWithSource, ground, scoreAll } from "../../src/index.ts";
import { ModelPool } from "../../src/models/pool.ts";
import { tinyEncoder } from "../support/encoders.ts";
import { CHECKER, openChecker } from "../support/ground.ts";
import { readJson, scratchFolder, sumscope } from "../support/process.ts";
import { toLines } from "../support/quality.ts";

const THINGS = ["dam", "wall", "roof", "gate"];
const records = THINGS.flatMap((topic) =>
  [`The ${topic} held.`, `The ${topic} fell.`, "It rained all night.", "Pirates sank two yachts."].map(
    (summary, i) => ({
      ...{ system: `s${i}`, topic, summary, human: { quality: [4, 2, 3, 1][i] } },
      source: `The old ${topic} held. It rained all night.`,
    }),
  ),
);
const options = { metrics: ["support", "coverage"], checker: tinyEncoder("deberta"), threads: 1, onWarning() {} };

async function scoresOf(input, chosen) {
  const all = [];
  for await (const { result, error } of scoreAll(input, chosen)) all.push(error ?? result.scores);
  return all;
}

test("they are what ground and cover give, need no reference, and load one model between them", async () => {
  const checker = await openChecker();
  const wanted = [];
  for (const record of records.slice(0, 4)) {
    const [{ risk }, { coverage }] = [await ground(checker, record, options), await cover(checker, record)];
    wanted.push({ support: { value: 1 - risk }, coverage: { value: coverage } });
  }
  expect(new Set(wanted.map(({ support }) => support.value)).size).toBeGreaterThan(1);

  const load = vi.spyOn(ModelPool.prototype, "load");
  expect(await scoresOf(records.slice(0, 4), options)).toEqual(wanted);
  expect(await scoresOf(records.slice(0, 4), { ...options, checker })).toEqual(wanted);
  expect(await scoresOf([{ summary: "It held." }], options)).toEqual([expect.stringContaining('no "source"')]);
  expect(load).toHaveBeenCalledTimes(1);
  load.mockRestore();
});

test("an empty summary scores 0 on both", async () => {
  expect(await scoresOf([{ ...records[0], summary: "" }], options)).toEqual([
    { support: { value: 0 }, coverage: { value: 0 } },
  ]);
});

test("the command ranks systems by both, and names the checker", async () => {
  const out = join(scratchFolder(), "run");
  const flags = ["score", "--metrics", "support,coverage", ...CHECKER, "--out", out];
  const { status, stdout } = await sumscope(flags, { input: toLines(records) });
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /^system +summaries +support .*^system +summaries +coverage .*^Signature: checker:\S*deberta@/ms,
  );
  expect(readJson(join(out, "corpus.json")).systems[1].means["scores.support.value"].versusBaseline.topics).toBe(4);

  const unused = await sumscope(["score", ...CHECKER], { input: toLines(records) });
  expect(unused).toMatchObject({ status: 2, stderr: expect.stringContaining("Add --metrics support") });
});

test("a predictor that was fitted on support works it out, and warns of another checker", async () => {
  const { predictor } = await fitWithSource(records, { ...options, features: ["support"], repeats: 1 });
  async function applied(checker) {
    const warnings = [];
    const chosen = {
      checker,
      threads: 1,
      predictors: { p: predictor },
      // Under which it extrapolates to the other checker's figures.
      profile: "rouge155",
      onWarning: (message) => warnings.push(message),
    };
    for await (const { result } of scoreAll(records.slice(0, 1), chosen)) {
      const { intercept, weights } = predictor;
      expect(result.predictions.p).toBe(intercept + weights["scores.support.value"] * result.scores.support.value);
    }
    return warnings.filter((message) => message.startsWith("When the predictor p was fitted on support"));
  }
  expect(await applied(options.checker)).toEqual([]);
  expect(await applied(tinyEncoder("roberta"))).toEqual([expect.stringContaining("deberta")]);
});
