import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { objectionsTo } from "../../src/commands/review/command.ts";
import { sheetOfRun } from "../../src/commands/review/sheet.ts";
import { MARKDOWN } from "../../src/commands/review/text.ts";
import { cover, coverAll, createScorer, ground, groundAll, loadCoefficients, review } from "../../src/index.ts";
import { standingsOf } from "../../src/report/review/standings.ts";
import { openRun } from "../../src/runs/open-run.ts";
import { seededRandom } from "../../src/stats/random.ts";
import { openChecker, RISK_V2 } from "../support/ground.ts";
import { mockJudge } from "../support/judge.ts";
import { parseLines, readJson, scratchFolder, sumscope } from "../support/process.ts";
import { INVENTED, inventing, REVIEW_FLAGS, sound, sources, writeFiles } from "../support/systems.ts";

const coefficients = await loadCoefficients(RISK_V2);

/** As support, the fixture's log-odds of -2 for a claim, and of 2 for one beside a sound claim. */
const [SUPPORTED, FAILED] = [0.8808, 0.1192 * (1 - 0.1192 / 2)];

async function reviewOf({ shared = sources(8), ...systems }, options = {}) {
  const { shared: joined, ...files } = writeFiles(scratchFolder(), { shared, ...systems });
  return review(await openChecker(), Object.values(files), { join: joined, coefficients, onWarning() {}, ...options });
}

const verdictsOf = ({ comparisons }) =>
  comparisons.map(({ system, measure, verdict }) => `${system} ${measure} ${verdict}`);

test("each system gets a verdict against the first, or against the one that is named", async () => {
  const systems = { old: sound(8), new: inventing(8).toReversed(), same: sound(8) };
  const found = await reviewOf(systems);
  expect(verdictsOf(found)).toEqual(["new support worse", "same support unclear"]);
  const difference = expect.closeTo(FAILED - SUPPORTED);
  expect(found.comparisons[0]).toMatchObject({
    baseline: "old",
    difference,
    interval: { low: difference, high: difference },
  });
  expect(found.objections).toEqual(["new is worse than old in support."]);

  const reversed = await reviewOf(systems, { baseline: "new" });
  expect([verdictsOf(reversed), reversed.objections]).toEqual([["old support better", "same support better"], []]);
  await expect(reviewOf(systems, { baseline: "newer" })).rejects.toThrow(/no system named "newer".*old, new, same/);
});

test("a result holds what ground, cover and score give", async () => {
  const checker = await openChecker();
  const record = { ...sources(1)[0], ...inventing(1)[0], reference: "The ferry stops for weeks.", length: "long" };
  const { outcomes } = await review(checker, { ours: [record] }, { coefficients });
  const { length, ...grounded } = await ground(checker, record, { coefficients });
  const { facts, coverage } = await cover(checker, record);
  const { scores } = createScorer({ metrics: ["rouge1", "rouge2"] }).score(record);
  // Of its nine words, the source lacks the last three.
  const own = { length: 9, givenLength: "long", copying: 0.6667 };
  expect(outcomes[0].result).toMatchObject({ ...grounded, facts, coverage, scores, ...own, system: "ours" });
});

test("coverage gets a verdict from key facts, and none from references", async () => {
  const systems = { old: sound(8), new: sound(8) };
  const ofFacts = await reviewOf({ shared: sources(8, () => ({ keyFacts: ["Repairs take weeks."] })), ...systems });
  expect(verdictsOf(ofFacts)).toEqual(["new support unclear", "new coverage unclear"]);
  const ofReferences = await reviewOf({ shared: sources(8, () => ({ reference: "Repairs take weeks." })), ...systems });
  expect(verdictsOf(ofReferences)).toEqual(["new support unclear", "new rouge unclear"]);
  expect(ofReferences.systems[0].means).toHaveProperty("referenceCoverage");
});

test("a judge drafts each source's key facts once, and all systems are held to them", async () => {
  const { calls, options } = await mockJudge(() => ({ keyFacts: [INVENTED] }));
  const out = join(scratchFolder(), "run");
  const { outcomes, comparisons } = await reviewOf(
    { old: sound(2), new: sound(2) },
    { ...options, judgeAbove: 1, out },
  );
  expect(outcomes.map(({ result }) => result.facts[0].text)).toEqual(Array(4).fill(INVENTED));
  expect([calls.length, comparisons.map(({ measure }) => measure)]).toEqual([2, ["support", "coverage"]]);
});

test("empty, failed and missing summaries score 0, so a system gains nothing by losing its hard sources", async () => {
  const lossy = ["{oops", { id: 1, summary: null }, { id: 2, summary: " " }, ...sound(8).slice(4)];
  const found = await reviewOf({ lossy, steady: [...inventing(3), ...sound(8).slice(3)] });
  expect(found).toMatchObject({ baseline: "lossy", sources: 8 });
  expect(found.systems).toMatchObject([
    { summaries: 5, empty: 1, failed: 2, missing: 1, means: { support: expect.closeTo((4 * SUPPORTED) / 8) } },
    {
      summaries: 8,
      empty: 0,
      failed: 0,
      missing: 0,
      means: { support: expect.closeTo((5 * SUPPORTED + 3 * FAILED) / 8) },
    },
  ]);
  expect(found.objections).toEqual([
    "lossy has no checked summary of 3 source(s).",
    expect.stringMatching(/^For lossy: .*: 0, 3/),
  ]);
});

const withFacts = (records, count) => records.map((each, i) => (i < count ? { ...each, keyFacts: [INVENTED] } : each));

test.each([
  ["too few sources", { shared: sources(5), old: sound(5), new: sound(5) }, /too few sources/],
  ["a source that no system has", { shared: sources(9), old: sound(8), new: sound(8) }, /match no record/],
  ["one system", { old: sound(8) }, /no other system/],
  [
    "two files of one system",
    Object.fromEntries(["a", "b"].map((name) => [name, sound(8).map((each) => ({ ...each, system: "x" }))])),
    /no other system/,
  ],
  ["a baseline that lacks the sources", { old: sound(1), new: inventing(8) }, /old has no checked summary of 7/],
  [
    "key facts that only one system has",
    { old: withFacts(sound(8), 8), new: withFacts(sound(8), 7) },
    /only some systems/,
  ],
])("the gate does not pass on %s", async (_, systems, objection) => {
  expect((await reviewOf(systems)).objections).toContainEqual(expect.stringMatching(objection));
});

test("the gate fires in at most 5% of trials in which systems differ only by chance", () => {
  const random = seededRandom(0);
  const trials = Array.from({ length: 300 }, () => {
    const rows = Array.from({ length: 4 * 11 }, (_, i) => {
      const figures = { support: Number(random() < 0.5), coverage: random(), rouge: random() ** 4 };
      return { system: i % 4, source: Math.floor(i / 4), figures };
    });
    return objectionsTo(standingsOf({ systems: [..."abcd"], sources: [..."0123456789x"], rows }, 0));
  });
  expect(trials.flat().filter((objection) => !objection.includes("worse"))).toEqual([]);
  expect(trials.filter(({ length }) => length > 0).length).toBeLessThanOrEqual(15);
});

test("after one summary of 100 is edited, only that one is checked", async () => {
  const options = { out: join(scratchFolder(), "run") };
  const systems = { shared: sources(50), old: sound(50), new: sound(50) };
  await reviewOf(systems, options);
  const { outcomes, comparisons } = await reviewOf({ ...systems, new: sound(50).with(7, inventing(8)[7]) }, options);
  expect(outcomes.filter(({ resumed }) => !resumed)).toMatchObject([{ id: 7, system: "new" }]);
  expect(comparisons[0]).toMatchObject({
    verdict: "unclear",
    sourcesNeeded: expect.toSatisfy((needed) => needed > 50),
  });
  expect(readJson(join(options.out, "corpus.json")).comparisons).toEqual(comparisons);
});

test("files of one name are told apart by their paths, and one with no records is refused", async () => {
  const records = [{ ...sources(1)[0], ...sound(1)[0] }];
  const paths = ["a", "b"].map((name) => join(scratchFolder(), name));
  const files = paths.map((path) => mkdirSync(path) ?? writeFiles(path, { out: records }).out);
  const checker = await openChecker();
  expect((await review(checker, files, { coefficients })).systems.map(({ system }) => system)).toEqual(files);
  await expect(review(checker, { old: records, new: [] })).rejects.toThrow(/holds no records/);
});

test("cover, and then ground on its folder, give a system with an empty summary the same coverage", async () => {
  const checker = await openChecker();
  const records = sources(2, () => ({ keyFacts: ["The ferry stops."] })).flatMap((source, i) => [
    { ...source, system: "quiet", summary: i === 0 ? "" : "The ferry stops." },
    { ...source, system: "steady", summary: "The ferry stops." },
  ]);
  const [covered, both] = ["covered", "both"].map((name) => join(scratchFolder(), name));
  for await (const _ of coverAll(checker, records, { out: covered }));
  for await (const _ of groundAll(checker, covered, { coefficients, out: both }));
  const [before, after] = await Promise.all(
    [covered, both].map(async (folder) => standingsOf(await sheetOfRun(openRun(folder)), 0).systems),
  );
  expect(after.map(({ means }) => means.coverage)).toEqual(before.map(({ means }) => means.coverage));
  expect(after[0]).toMatchObject({ system: "quiet", failed: 1, means: { coverage: after[1].means.coverage / 2 } });
});

test.each([
  ["@team <b>#1</b>", "`@team <b>#1</b>`"],
  ["`a`\n\n# b ``", "``` `a` # b `` ```"],
])("in Markdown, %j stays text", (text, code) => expect(MARKDOWN.quote(text)).toBe(code));

test("the command prints its verdict for a person, a pull request or a program, and is a gate", async () => {
  const folder = scratchFolder();
  const files = writeFiles(folder, { sources: sources(8), old: sound(8), "a|b": inventing(8) });
  const command = ["review", files.old, files["a|b"], "--join", files.sources, ...REVIEW_FLAGS];
  const out = ["--out", join(folder, "run")];

  const shards = [1, 2].map((index) => join(folder, `shard-${index}`));
  for (const [i, shard] of shards.entries()) {
    const ended = await sumscope([...command, "--shard", `${i + 1}/2`, "--out", shard, "--fail-if-worse"]);
    expect(ended).toMatchObject({ status: 1, stdout: "" });
  }
  await sumscope(["merge", ...shards, ...out]);
  const markdown = await sumscope([...command, ...out, "--markdown", "--fail-if-worse"]);
  expect(markdown).toMatchObject({ status: 1, stderr: expect.stringMatching(/Resuming.*a\|b is worse than old/s) });
  expect(markdown.stdout).toContain("| `a\\|b` | support | worse | -0.77 | [-0.77, -0.77] |");
  expect(markdown.stdout).toMatch(/^- `a\|b` on `0`, \w+: `Pirates sank it.`$/m);

  const corpus = await sumscope([...command, ...out, "--corpus", "--baseline", "a|b", "--fail-if-worse"]);
  expect([corpus.status, verdictsOf(JSON.parse(corpus.stdout))]).toEqual([0, ["old support better"]]);
  // Only a source that no system has stands between this run and a pass.
  writeFiles(folder, { sources: sources(9), "a|b": sound(8) });
  const lines = await sumscope([...command, "--json", "--limit", "6", "--offsets", "code-points", "--fail-if-worse"]);
  expect([lines.status, lines.stderr]).toEqual([1, expect.stringMatching(/For old: .* match no record: 8/)]);
  expect(parseLines(lines.stdout)).toHaveLength(12);
  expect(parseLines(lines.stdout).slice(0, 2)).toMatchObject([
    { id: 0, system: "old" },
    { id: 0, system: "a|b" },
  ]);
});
