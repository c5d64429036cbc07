// A gate passes only if everything that it was handed was checked.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { factTextsOf } from "../../src/commands/cover/fact-texts.ts";
import { checkLanguage, DEFAULT_CHECKER } from "../../src/entailment/checker.ts";
import { review, scoreAll } from "../../src/index.ts";
import { checkSize } from "../../src/records/limits.ts";
import { CHECKER } from "../support/ground.ts";
import { scratchFolder, sumscope } from "../support/process.ts";

const PAIR = { source: "The dam held.", summary: "The dam held.", reference: "It held." };
const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

function folderWith(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return (name) => join(folder, name);
}

async function warningsOf(input, options, stopAt = Infinity) {
  const warnings = [];
  for await (const { record } of scoreAll(input, { ...options, onWarning: (each) => warnings.push(each) })) {
    if (record === stopAt) break;
  }
  return warnings;
}

async function runOf(records, options, stopAt) {
  const at = folderWith({ "in.jsonl": lines(...records) });
  await warningsOf(at("in.jsonl"), { ...options, out: at("run") }, stopAt);
  return [at("run"), {}];
}

const TWO = [PAIR, { ...PAIR, summary: "It fell." }];

test.each([
  ["a run with a failed record", () => runOf([PAIR, { summary: "x" }]), /1 failed record/],
  ["a run that was stopped", () => runOf(TWO, {}, 1), /is not finished/],
  ["one shard", () => runOf(TWO, { shard: "1/2" }), /only shard 1 of 2/],
  ["a run that a limit cut", () => runOf(TWO, { limit: 1 }), /stops at record 1/],
  [
    "the results file of a shard",
    async () => [join((await runOf(TWO, { shard: "1/2" }))[0], "results.jsonl"), {}],
    /shard/,
  ],
  [
    "a whole run of one shard",
    async () => {
      const [[shard], out] = [await runOf(TWO, { shard: "1/2" }), join(scratchFolder(), "next")];
      await warningsOf(shard, { out });
      return [out, {}];
    },
    /made from part of its input.*only shard/,
  ],
  ["a subfolder", () => [folderWith({ "a.jsonl": lines(PAIR), "more/b.jsonl": lines(PAIR) })(""), {}], /such as more/],
  ["a file of another kind", () => [folderWith({ "a.jsonl": lines(PAIR), "b.docx": "x" })(""), {}], /such as b.docx/],
  [
    "a file without a partner",
    () => {
      const at = folderWith({ "summaries/a.txt": "It held.", "refs/a.txt": "It held.", "refs/b.txt": "It fell." });
      return [at("summaries"), { with: { reference: at("refs") } }];
    },
    /match no record.*such as b.txt/,
  ],
  [
    "a joined row without a match",
    () => {
      const at = folderWith({
        "a.jsonl": lines({ id: "a", reference: "It held." }),
        "b.csv": "id,summary\na,x\nb,y\n",
      });
      return [at("a.jsonl"), { join: at("b.csv") }];
    },
    /match no record: b/,
  ],
])("%s stops a gate before any record, and is told once without one", async (_, make, message) => {
  const [input, options] = await make();
  await expect(scoreAll(input, { ...options, gated: true }).next()).rejects.toThrow(message);
  expect(await warningsOf(input, { ...options, onProgress() {} })).toEqual([expect.stringMatching(message)]);
});

test("a whole run passes, and so does a folder with a README, its joined file and its own run in it", async () => {
  expect(await warningsOf((await runOf(TWO))[0], { gated: true })).toEqual([]);
  const at = folderWith({ "a.jsonl": lines({ id: 1, ...PAIR }), "meta.csv": "id,team\n1,x\n", "README.md": "Data." });
  const options = { join: at("meta.csv"), out: at("run"), gated: true };
  expect([await warningsOf(at(""), options), await warningsOf(at(""), options)]).toEqual([[], []]);
});

test("at the terminal, a gate refuses a shard, export says that it is partial, and facts have rows and totals", async () => {
  const facts = { keyFacts: ["The dam held.", "It snowed."], system: "A" };
  const [shard] = await runOf(
    TWO.map((pair) => ({ ...pair, ...facts })),
    { shard: "1/2" },
  );
  const out = join(scratchFolder(), "covered");
  const gated = await sumscope(["ground", shard, "--checker", "./never-loaded", "--fail-above", "1"]);
  expect(gated).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(/only shard.*A gate passes only/),
  });

  const { stdout } = await sumscope(["cover", shard, ...CHECKER, "--out", out]);
  expect(stdout).toMatch(/\(A\): coverage.*Totals +summaries +facts +omitted\nA +1 +2 +\d\n$/s);
  const exported = await sumscope(["export", out, "--rows", "fact"]);
  expect(exported.stderr).toContain("The input is partial");
  const rows = parse(exported.stdout, { columns: true });
  expect(rows.map(({ text }) => text)).toEqual(facts.keyFacts);
  for (const { omitted, presence } of rows) expect(omitted).toBe(String(presence < 0.5));
});

test.each([
  [{ key_facts: null }, /"key_facts" holds no key fact/],
  [{ keyFacts: [] }, /"keyFacts" holds no key fact/],
  [{ facts: "Pirates stole the ferry." }, /"facts" may hold key facts.*"keyFacts":"facts"/],
  [{ gist: '["The dam held.", "It rained."]' }, /"gist" may hold key facts/],
])("with %j, no other facts stand in unasked", (columns, message) => {
  expect(() => factTextsOf({ ...PAIR, ...columns }, {})).toThrow(message);
  expect(factTextsOf({ ...PAIR, ...columns }, { factsFrom: "source" }).texts).toEqual([PAIR.source]);
});

test("nor does review pass over key facts that it does not read", async () => {
  const systems = { old: [{ ...PAIR, facts: "Pirates stole the ferry." }], new: [PAIR] };
  await expect(review({ name: "never used" }, systems)).rejects.toThrow(
    /"facts" may hold key facts.*choose other facts/,
  );
});

test("a title, a context or a count of facts is no reason to stop", () => {
  const record = { ...PAIR, title: "A wet night", contexts: ["It rained all night."], facts: 3, acus: 2 };
  expect(factTextsOf(record, {}).factsFrom).toBe("references");
});

test("the default checker refuses another language, and one that the user chose is trusted", () => {
  const german = "Der Damm hat gehalten, und die Stadt ist nicht in Gefahr.";
  expect(() => checkLanguage({ name: DEFAULT_CHECKER }, PAIR.source, german)).toThrow(
    /not seem to be English.*`checker/,
  );
  expect(() => checkLanguage({ name: DEFAULT_CHECKER }, PAIR.source, PAIR.summary)).not.toThrow();
  expect(() => checkLanguage({ name: "a/german-roberta" }, german)).not.toThrow();
});

test("a summary or a list of facts past its limit is refused", () => {
  expect(() => checkSize({ summary: "x".repeat(100_001) })).toThrow("100,001 characters in the summary");
  expect(() => checkSize({ summary: "- It held.\n".repeat(2501) })).toThrow("2,501 sentences");
  expect(() => checkSize({ summary: "- It held.\n".repeat(2500) })).not.toThrow();
  expect(() => factTextsOf({ keyFacts: Array(1001).fill("It held.") }, {})).toThrow("1,001 keyFacts");
});
