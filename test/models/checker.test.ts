// The default checker with its ready coefficients, on invented texts. business.jsonl is model-written and model-labelled.
import { afterAll, expect, test } from "vitest";
import { ground, loadChecker, loadCoefficients } from "../../src/index.ts";
import { mean } from "../../src/stats/describe.ts";
import { fixture, readLines } from "../support/process.ts";

const checker = await loadChecker();
afterAll(() => checker.dispose());

const check = ({ source, summary }) => ground(checker, { source, summary });

test.each(readLines(fixture("ground", "claims.jsonl")))("$kind: $summary", async (record) => {
  const { risk, claims, words } = await check(record);
  const flagged = [[{ risk }], claims, words].map((each) => each.some(({ risk }) => risk > 0.5));
  expect(flagged).toEqual([record.fails, record.fails, record.fails]);
});

test("a paraphrase finds its evidence at the end of a long source", async () => {
  const evidence = "The lifeboat crew rescued seven divers from a sinking trawler on Sunday.";
  const source = `${"The museum hired a caretaker. The market changed its hours. ".repeat(2000)}${evidence}`;
  const { claims } = await check({ source, summary: "7 divers were saved by a lifeboat." });
  expect(claims).toMatchObject([{ verdict: "supported", evidence: [{ start: source.indexOf(evidence) }] }]);
});

test("an opposite is contradicted, and an invention only unsupported", async () => {
  const source = "Backups are enabled for all accounts. Support answers by email.";
  const { claims } = await check({ source, summary: "Backups are disabled for all accounts. Pirates stole a yacht." });
  expect(claims.map(({ verdict }) => verdict)).toEqual(["contradicted", "unsupported"]);
});

test("coefficients of the smaller checker bring that checker with them", async () => {
  const record = { source: "Backups are enabled.", summary: "Backups are enabled. Backups are disabled." };
  const { claims } = await ground(checker, record, { coefficients: await loadCoefficients("deberta-v3-base") });
  expect(claims.map(({ verdict }) => verdict)).toEqual(["supported", "contradicted"]);
});

test("in a contract and a ticket, errors are flagged, and corrections and paraphrases pass", async () => {
  const results = { errors: [], corrected: [], paraphrase: [] };
  for (const record of readLines(fixture("ground", "business.jsonl")))
    results[record.system].push({ ...record, ...(await check(record)) });
  const found = results.errors.flatMap(({ unsupported, words }) =>
    unsupported.map(({ start, end }) =>
      Number(words.some((word) => word.risk > 0.5 && word.start < end && start < word.end)),
    ),
  );
  expect(mean(found)).toBeGreaterThanOrEqual(0.8);
  expect(results.corrected.map(({ risk }) => risk < 0.5)).toEqual([true, true]);
  const verdicts = results.paraphrase.flatMap(({ claims }) =>
    claims.map(({ verdict }) => Number(verdict === "supported")),
  );
  expect(mean(verdicts)).toBeGreaterThanOrEqual(0.75);
});
