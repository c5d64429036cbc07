// The tiny checker's weights are random, so where its verdict matters it is scripted.

import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { DEFAULT_CHECKER } from "../../src/entailment/checker.ts";
import { cover, coverAll } from "../../src/index.ts";
import { browserTest, expectEveryViewSound, MARKUP, openReport, saved } from "../support/browser.ts";
import { CHECKER, openChecker } from "../support/ground.ts";
import { parseLines, readLines, scratchFolder, sumscope } from "../support/process.ts";
import { toLines } from "../support/quality.ts";

const [STOPS, REPAIRS, LAMBS] = [
  "The ferry will stop on Sunday.",
  "Repairs take three weeks.",
  "Farmers cannot sell lambs.",
];
const RECORD = { id: "ferry", summary: `${STOPS} ${REPAIRS}`, keyFacts: [STOPS, LAMBS, REPAIRS] };

/** `asked` gathers the pairs. By default a hypothesis is entailed if the premise has it word for word. */
async function scripted(entails = ({ premise, hypothesis }) => premise.includes(hypothesis)) {
  const checker = await openChecker();
  const asked = [];
  async function judge(pairs) {
    asked.push(...pairs);
    return pairs.map((pair) => ({
      doubt: entails(pair) ? -4 : 3,
      contradiction: Number(pair.premise.startsWith("no ")),
    }));
  }
  return { ...checker, judge, asked };
}

const held = ({ facts }) => facts.map(({ presence }) => presence >= 0.5);
const quotes = ({ summary, facts }) =>
  facts.map(({ evidence }) => evidence.map(({ start, end }) => summary.slice(start, end)));

const command = (records, ...flags) => sumscope(["cover", ...CHECKER, ...flags], { input: toLines(records) });

describe("cover", () => {
  test("says which facts a summary holds, where, and their weighted share", async () => {
    const references = [`${STOPS} ${LAMBS}`, STOPS];
    const result = await cover(await scripted(), { summary: RECORD.summary, references });
    const [stops, lambs] = result.facts;
    expect([stops.text, lambs.text, stops.weight / lambs.weight]).toEqual([STOPS, LAMBS, 2]);
    expect([held(result), quotes(result)]).toEqual([
      [true, false],
      [[STOPS], []],
    ]);
    expect(result.coverage).toBeCloseTo((2 * stops.presence + lambs.presence) / 3, 12);
  });

  test("credits a paraphrase that shares no word, and not a denial that shares all", async () => {
    const keyFacts = [STOPS];
    const paraphrase = await cover(await scripted(() => true), { keyFacts, summary: "Sailings end this weekend." });
    expect(quotes(paraphrase)).toEqual([["Sailings end this weekend."]]);
    const denial = await cover(await scripted(() => false), { keyFacts, summary: "No ferry will stop on Sunday." });
    expect(held(denial)).toEqual([false]);
  });

  const LONG = "The island ferry will stop on Sunday, because divers found deep cracks in its steel hull near the bow.";

  test.each([
    ["Anna owes Ben £400.", "Ben owes Anna £400.", false],
    ["The island ferry stops on Sunday, as its steel hull has cracks.", LONG, true],
    ["The island ferry may stop on Sunday, as its steel hull has cracks.", LONG, false],
    ["The ferry stops.", LONG, false],
    [LONG.replace("divers found deep cracks", "deep cracks found divers"), LONG, false],
  ])("where the checker doubts that %j holds %j, words make it covered: %s", async (summary, fact, expected) => {
    expect(held(await cover(await scripted(() => false), { summary, keyFacts: [fact] }))).toEqual([expected]);
  });

  test.each([
    [{ keyFacts: [LAMBS], reference: STOPS, source: REPAIRS }, undefined, "keyFacts", LAMBS],
    [{ key_points: LAMBS, source: REPAIRS }, undefined, "keyFacts", LAMBS],
    [{ references: ["", STOPS], source: REPAIRS }, undefined, "references", STOPS],
    [{ reference: " ", source: [REPAIRS] }, undefined, "source", REPAIRS],
    [{ keyFacts: [LAMBS], source: REPAIRS }, "source", "source", REPAIRS],
  ])("takes the facts of %j, asked for %s, from the %s", async (fields, asked, factsFrom, text) => {
    const result = await cover(await scripted(), { summary: STOPS, ...fields }, { factsFrom: asked });
    expect(result).toMatchObject({ factsFrom, facts: [{ text }] });
  });

  test.each([
    [{ summary: STOPS }, {}, "no keyFacts, references or source to take facts from"],
    [RECORD, { factsFrom: "references" }, "no references to take facts from"],
    [RECORD, { factsFrom: "reference" }, "must be one of keyFacts, references, source"],
    [{ summary: STOPS, reference: "...", source: STOPS }, {}, "No fact was found in the references"],
    [{ ...RECORD, summary: null }, {}, 'no "summary"'],
  ])("refuses %j with %j", async (record, options, message) => {
    await expect(cover(await scripted(), record, options)).rejects.toThrow(message);
  });

  test.each(["", " \n", "---", `<think>${STOPS}</think>`])("scores the summary %j 0", async (summary) => {
    expect((await cover(await scripted(() => true), { ...RECORD, summary })).coverage).toBe(0);
  });

  test("finds a fact at the end of a long summary in Markdown, with a short premise", async () => {
    const checker = await scripted();
    const summary = `## Notes\n${"- Gulls ate bread again.\n".repeat(2000)}- The **ferry** will stop on Sunday.`;
    expect(quotes(await cover(checker, { summary, keyFacts: [STOPS] }))).toEqual([
      ["The **ferry** will stop on Sunday."],
    ]);
    expect(checker.asked).toEqual([{ hypothesis: STOPS.toLowerCase(), premise: expect.stringMatching(/^.{9,200}$/) }]);
  });

  test("holds a fact longer than the checker's window only if all its parts are entailed", async () => {
    const fact = `${"The ferry stops and the boat sails. ".repeat(60)}Pirates came.`;
    const checker = await scripted(({ hypothesis }) => !hypothesis.includes("came"));
    expect(held(await cover(checker, { summary: STOPS, keyFacts: [fact] }))).toEqual([false]);
  });

  test("counts offsets in code points if asked, here and in the command", async () => {
    const record = { summary: `Ahoy 🚢. ${STOPS}`, keyFacts: [STOPS] };
    const here = await cover(await scripted(), record, { offsets: "code-points" });
    const [there] = parseLines((await command([record], "--json", "--offsets", "code-points")).stdout);
    for (const { facts } of [here, there]) expect(facts[0].evidence).toEqual([{ start: 8, end: 8 + STOPS.length }]);
  });

  test("keeps a user's own fields, but not its own earlier result", async () => {
    const checker = await scripted();
    const first = await cover(checker, { ...RECORD, facts: ["mine"], coverage: "full" });
    expect(first).toMatchObject({ givenFacts: ["mine"], givenCoverage: "full" });
    expect(await cover(checker, first)).toEqual(first);
  });

  test("judges a pair once in a run, and warns of mixed facts", async () => {
    const [checker, warnings] = [await scripted(), []];
    const german = { summary: "Die Fähre ist nicht da, und das Dorf ist in Sorge.", reference: STOPS };
    const onWarning = (message) => warnings.push(message);
    for await (const { error } of coverAll(checker, [RECORD, { ...RECORD, id: "again" }, german], { onWarning }))
      expect(error).toBeUndefined();
    expect(checker.asked).toHaveLength(4);
    expect(warnings).toEqual([expect.stringContaining("from the keyFacts and others from the references")]);
    await expect(cover({ ...checker, name: DEFAULT_CHECKER }, german)).rejects.toThrow("does not seem to be English");
  });
});

describe("sumscope cover", () => {
  const records = [RECORD, { id: MARKUP, summary: "", keyFacts: [MARKUP] }, { ...RECORD, id: "one", summary: STOPS }];

  test("prints the length beside the coverage, and the omitted facts first", async () => {
    const { status, stdout } = await command([RECORD]);
    expect(status).toBe(0);
    expect(stdout).toMatch(
      /^ferry: coverage 0\.\d\d in 10 words, 2 of 3 facts from the keyFacts\nOmitted\n {2}0\.\d\d {2}Farmers/,
    );
    expect(stdout).toContain(`${REPAIRS} [2]\nIn the summary\n  [1] ${STOPS}\n  [2] ${REPAIRS}`);
  });

  test("fails below a limit, and where a record was not checked", async () => {
    const inputs = [[RECORD], records, [RECORD, { summary: STOPS }]];
    const ended = await Promise.all(inputs.map((input) => command(input, "--fail-below", "0.1")));
    expect(ended.map(({ status }) => status)).toEqual([0, 1, 1]);
    expect(ended[1].stderr).toContain("The coverage is below 0.1 in 1 of 3 summaries");
  });

  test("gives a row of CSV for each summary, with its length and omissions", async () => {
    const [row] = parse((await command([RECORD], "--csv")).stdout, { columns: true, bom: true });
    expect(row).toMatchObject({ id: "ferry", summaryLength: "10", omittedFacts: JSON.stringify([LAMBS]) });
  });

  test("gives the same results in shards, and does not resume with other facts", async () => {
    const [a, b, merged] = ["a", "b", "merged"].map((name) => join(scratchFolder(), name));
    const whole = parseLines((await command(records, "--json")).stdout);
    await command(records, "--shard", "1/2", "--out", a);
    await command(records, "--shard", "2/2", "--out", b);
    expect((await sumscope(["merge", a, b, "--out", merged])).status).toBe(0);
    expect(readLines(join(merged, "results.jsonl"))).toEqual(whole);
    expect((await command(records, "--shard", "1/2", "--out", a, "--facts-from", "keyFacts")).stderr).toContain(
      "factsFrom",
    );
  });

  browserTest("writes a report with the least complete summary first", async () => {
    const out = join(scratchFolder(), "run");
    await command(records, "--out", out);
    const page = await openReport(out);
    const rows = parse(await saved(page, "Summaries by coverage", "CSV"), { columns: true, bom: true });
    expect(rows.map((row) => [row.Words, row["Omitted facts"]])).toEqual([
      ["0", MARKUP],
      ["6", expect.stringContaining(REPAIRS)],
      ["10", LAMBS],
    ]);
    await expectEveryViewSound(page);
  });
});
