import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { checkerOfCoefficients, usesChecker } from "../../src/commands/ground/grounder.ts";
import { DEFAULT_CHECKER } from "../../src/entailment/checker.ts";
import { fitRisk, ground, groundAll, loadCoefficients } from "../../src/index.ts";
import { CHECKER, inventLabelled, MODEL, openChecker, RISK_V1, RISK_V2 } from "../support/ground.ts";
import { parseLines, readJson, scratchFolder, sumscope } from "../support/process.ts";
import { toLines } from "../support/quality.ts";
import { loadTiny, tiny } from "../support/tiny.ts";

const SOURCE = "The ferry stops on Sunday. Repairs cost $9 million. A smaller boat will run.";
const SUMMARY = "## Summary\n- The ferry stops on Sunday. [1]\n- Zebras will run.\n\nHope this helps!";
const ALL_DOUBTED = { ...readJson(RISK_V2), intercept: 3 };
const QUIET = { onWarning() {} };

const sigmoid = (logOdds) => 1 / (1 + Math.exp(-logOdds));
/** Of a summary with one wrong claim among sound ones: half of their risk's share of the way from its own to 1. */
const ONE_WRONG = sigmoid(2) + (sigmoid(-2) / 2) * (1 - sigmoid(2));
const textsOf = (text, spans) => spans.map(({ start, end }) => text.slice(start, end));

async function check(record, options, checker = openChecker()) {
  const coefficients = await loadCoefficients(RISK_V2);
  return ground(await checker, { source: SOURCE, ...record }, { ...QUIET, coefficients, ...options });
}

describe("the library", () => {
  test("applies a version 2 file to each claim and word, and sets the rest aside", async () => {
    const { risk, claims, skipped, words, truncated } = await check({ summary: SUMMARY });
    expect(textsOf(SUMMARY, claims)).toEqual(["The ferry stops on Sunday.", "Zebras will run."]);
    expect(claims.map(({ verdict }) => verdict === "supported")).toEqual([true, false]);
    expect(claims.map((claim) => claim.risk)).toEqual([-2, 2].map((each) => expect.closeTo(sigmoid(each), 3)));
    expect(risk).toBeCloseTo(ONE_WRONG, 3);
    expect(textsOf(SOURCE, claims[0].evidence)).toEqual(["The ferry stops on Sunday."]);
    expect(textsOf(SUMMARY, skipped)).toEqual(["##", "Summary", "-", "[1]", "-", "Hope this helps!"]);
    expect(textsOf(SUMMARY, words)).toEqual(SUMMARY.split(/\s+/));
    expect(words.filter((word) => word.risk > 0.5)).toMatchObject([
      {
        text: "Zebras",
        risk: expect.closeTo(sigmoid(1), 3),
        reason: expect.stringMatching(/the source .*“.+”$/),
      },
    ]);
    expect(words.at(-1)).toMatchObject({ risk: 0, evidence: null, reason: "set aside as chatter" });
    expect(truncated).toBe(false);
  });

  test("evidence in the first person comes with its speaker", async () => {
    const source = "From: Ilse\n\nIt rained. I booked the van.";
    const { claims } = await check({ source, summary: "The van was booked." });
    expect(textsOf(source, claims[0].evidence)).toEqual(["From: Ilse", "I booked the van."]);
  });

  test("a heading with no verb is doubted less than a sentence", async () => {
    const { claims } = await check({ summary: "## Zebra rides\nZebras will run." });
    expect(claims.map(({ risk }) => risk)).toEqual([1.2, 2].map((each) => expect.closeTo(sigmoid(each), 3)));
  });

  test("another currency is a contradiction, whatever the heads say", async () => {
    const { claims, words } = await check({ summary: "Repairs cost £9 million." });
    expect(claims).toMatchObject([{ verdict: "contradicted", risk: expect.closeTo(0.95, 2) }]);
    expect(textsOf(SOURCE, [words[2].evidence])).toEqual(["$9 million"]);
    expect(words[2].reason).toBe("the source has “$9 million”, not “£9 million”");
  });

  test("a wrong figure is shown beside the right one, though the rest of its claim is from other sentences", async () => {
    const source = "The bakery is to open a second shop in Denby next spring. It is old. It will employ twelve people.";
    const summary = "The bakery will open a second shop in Denby next spring, employing forty people.";
    const { claims, words } = await check({ source, summary });
    expect(textsOf(source, claims[0].evidence)).toContain("It will employ twelve people.");
    expect(words.at(-2).reason).toBe("the source has “twelve”, not “forty”");
  });

  test("the reason for a wrong name quotes whoever did say it", async () => {
    const source = "Dana: Good morning.\nOwen: I will send the floor plans.\nDana: Thanks.";
    const { words } = await check({ source, summary: "Dana mails the floor plans." }, { coefficients: ALL_DOUBTED });
    expect(words[0].reason).toContain("“I will send the floor plans”");
  });

  test("a failed claim's evidence has the reply that overturns it", async () => {
    const source = "Agent: I can send a technician on Thursday.\nCustomer: No, I am away.";
    const { claims } = await check({ source, summary: "A technician visits on Thursday." });
    expect(textsOf(source, claims[0].evidence)).toEqual(source.split("\n"));
  });

  test("coefficients that name the doubts of a reading by steps get one", async () => {
    const [checker, once] = [await openChecker(), await loadCoefficients(RISK_V2)];
    const source = `${"The boat runs. ".repeat(200)}${SOURCE}`;
    // Each reading is doubted less than the one before.
    async function riskBy(weights) {
      let doubt = 0;
      const judge = async (pairs) => (await checker.judge(pairs)).map((each) => ({ ...each, doubt: --doubt }));
      const coefficients = { ...once, claims: { intercept: 0, weights } };
      return (await ground({ ...checker, judge }, { source, summary: "Zebras run." }, { ...QUIET, coefficients })).risk;
    }
    expect(await riskBy({ "lastDoubt.own": 1 })).toBeCloseTo(sigmoid(-1), 3);
    expect(await riskBy({ "lastDoubt.own": 1, "narrowDoubt.own": 0 })).toBeCloseTo(sigmoid(-2), 3);
    expect(await riskBy({ "narrowDoubt.own": 1 })).toBeCloseTo(sigmoid(-1), 3);
  });

  test("a long faithful summary has the risk of a short one, and one error still fails it", async () => {
    const faithful = (claims) => "The ferry stops on Sunday. ".repeat(claims);
    const [short, long, wrong] = [faithful(2), faithful(40), `${faithful(40)}Zebras will run.`];
    expect((await check({ summary: long })).risk).toBeCloseTo((await check({ summary: short })).risk, 3);
    expect((await check({ summary: wrong })).risk).toBeCloseTo(ONE_WRONG, 3);
  });

  test("finds evidence in any document of a list, and keeps a user's own fields", async () => {
    const record = {
      source: ["It rained.", SOURCE],
      summary: "A smaller boat will run.",
      claims: ["mine"],
      risk: "low",
    };
    const result = await check(record);
    expect(textsOf(result.source, result.claims[0].evidence)).toEqual([record.summary]);
    expect(result).toMatchObject({ givenClaims: ["mine"], givenRisk: "low", documents: [{ start: 0 }, { start: 12 }] });
    expect(await check(result)).toEqual(result);
  });

  test.each([
    [{ summary: "## Summary\n\n---\nHope this helps!" }, /makes no claim.*markup, heading, chatter/],
    [{ summary: "<think>The ferry stops" }, /makes no claim.*reasoning/],
    [{ summary: "It stops.", source: "* * *" }, /source has no words/],
  ])("never passes %j", async (record, message) => {
    await expect(check(record)).rejects.toThrow(message);
  });

  test("fails another language under the default checker alone, and names a checker for it", async () => {
    const record = { source: "图书馆将于三月关闭。", summary: "图书馆关闭。" };
    const asDefault = { ...(await openChecker()), name: DEFAULT_CHECKER };
    await expect(check(record, {}, asDefault)).rejects.toThrow(/not seem to be English.*checker.*multilingual/);
    expect((await check(record)).claims).toHaveLength(1);
  });

  test("has a summarizer write a summary that is missing", async () => {
    const outcomes = [];
    const options = { ...QUIET, model: tiny("t5-summarizer"), threads: 1 };
    for await (const outcome of groundAll(await openChecker(), [{ source: SOURCE }], options)) outcomes.push(outcome);
    const { summary } = await ground(await loadTiny("t5-summarizer"), { source: SOURCE }, QUIET);
    expect(outcomes).toMatchObject([{ result: { summary, claims: expect.any(Array) } }]);
  });

  test("refuses coefficients of the other method, and a probe of another model", async () => {
    const [forSummarizer, forChecker] = await Promise.all([RISK_V1, RISK_V2].map(loadCoefficients));
    const record = { source: SOURCE, summary: SUMMARY };
    await expect(check(record, { coefficients: forSummarizer })).rejects.toThrow(/for the summarizer an\/other-model/);
    await expect(check(record, { coefficients: { ...forChecker, probe: [1] } })).rejects.toThrow(/read the states of/);
    const bySummarizer = ground(await loadTiny("t5-summarizer"), record, { coefficients: forChecker });
    await expect(bySummarizer).rejects.toThrow(/for the checker an\/other-checker/);
  });
});

test("the checker is the method, unless the other is named or its coefficients are given", async () => {
  const [forSummarizer, forChecker] = await Promise.all([RISK_V1, RISK_V2].map(loadCoefficients));
  for (const options of [{}, { model: "m" }, { prompt: "p" }, { lm: "l" }, { generate: true }]) {
    expect(usesChecker(options)).toBe(true);
    expect(usesChecker({ ...options, method: "likelihood" })).toBe(false);
    expect(usesChecker({ ...options, coefficients: forSummarizer })).toBe(false);
    expect(usesChecker({ ...options, coefficients: forChecker })).toBe(true);
  }
  expect(checkerOfCoefficients({ coefficients: forChecker })).toBe("an/other-checker");
});

test("a run by likelihoods does not choose the method, and is refused with the way to go on", async () => {
  const out = join(scratchFolder(), "run");
  const manifest = JSON.stringify({ formatVersion: 1, command: "ground", signature: "", settings: {} });
  mkdirSync(out);
  writeFileSync(join(out, "manifest.json"), manifest);
  const { status, stderr } = await sumscope(["ground", ...MODEL, "--out", out], { input: SOURCE });
  expect([status, stderr]).toEqual([2, expect.stringContaining("add --method likelihood")]);
});

describe("the command", () => {
  const input = toLines([
    { id: "ferry", source: SOURCE, summary: SUMMARY },
    { id: "boat", source: SOURCE, summary: "A boat will run." },
  ]);
  const run = (...flags) => sumscope(["ground", ...CHECKER, "--coefficients", RISK_V2, ...flags], { input });

  test("keeps the summary's lines, shows a failed claim beside its evidence, and fails the gate", async () => {
    const { stdout, stderr, status } = await run("--fail-above", "0.5");
    const marked = "## ‹Summary›\n- The ferry stops on Sunday. ‹[1]›\n- [Zebras] will run.\n\n‹Hope this helps!›";
    expect(stdout).toContain(`ferry: risk 0.88, 1 of 2 claims supported\n\n${marked}`);
    expect(stdout).toMatch(
      /risk 0\.88: .*\n {2}claim: {2}\[Zebras\] will run\.\n( {2}source: .*\n)* {2}source: A smaller boat will run\./,
    );
    expect([status, stderr]).toEqual([1, expect.stringContaining("above 0.5 in 1 of 2 summaries: ferry")]);
  });

  test("resumes a run, and exports a row for each claim or word", async () => {
    const out = join(scratchFolder(), "run");
    await run("--out", out, "--limit", "1");
    const resumed = await run("--out", out, "--csv");
    expect(resumed.stderr).toContain("Resuming");
    expect(Object.keys(readJson(join(out, "manifest.json")).models)).toEqual(["checker"]);
    const words = parse(resumed.stdout, { columns: true, bom: true });
    expect(words.find(({ text }) => text === "Zebras")).toMatchObject({ "claim.index": "1", "claim.risk": "0.8808" });
    const claims = parse((await sumscope(["export", out, "--rows", "claim"])).stdout, { columns: true, bom: true });
    expect(claims.map(({ id, text }) => [id, text])).toEqual([
      ["ferry", "The ferry stops on Sunday."],
      ["ferry", "Zebras will run."],
      ["boat", "A boat will run."],
    ]);
  });

  test("with --model alone, it has no claims", async () => {
    const { stdout } = await sumscope(["ground", "--method", "likelihood", ...MODEL, "--json"], { input });
    expect(parseLines(stdout).map((result) => "claims" in result)).toEqual([false, false]);
  });
});

describe("fitting", () => {
  // An invented figure is what the ready coefficients of any checker can see.
  const labelled = inventLabelled().map(({ source, summary, unsupported }) => ({
    source,
    summary: summary
      .split(" ")
      .map((word, i) => (unsupported[i] ? "77" : word))
      .join(" "),
    unsupported,
  }));

  test("from marks, it flags the marked words of a new source", async () => {
    const checker = await openChecker();
    const coefficients = await fitRisk(checker, labelled, QUIET);
    expect(coefficients.heldOutSummaries.fitted.balancedAccuracy.value).toBe(1);
    const { words } = await ground(
      checker,
      { source: "owner loaf shaft baker.", summary: "loaf 12 owner baker shaft" },
      { coefficients },
    );
    expect(words.map(({ risk }) => risk > 0.5)).toEqual([false, true, false, false, false]);
  });

  test("from verdicts alone, it saves a file that selects its checker", async () => {
    const save = join(scratchFolder(), "mine.json");
    const verdicts = labelled.map(({ unsupported, ...rest }) => ({
      ...rest,
      human: { faithful: Number(!unsupported.includes(1)) },
    }));
    const fitted = await sumscope(["ground", "fit", ...CHECKER, "--save", save], { input: toLines(verdicts) });
    expect(fitted.stdout).toMatch(/this fit +1\.000.*\n.*ready coefficients.*\n.*entailment alone/);
    const { stdout, stderr } = await sumscope(["ground", "--coefficients", save, "--json"], {
      input: toLines(verdicts),
    });
    expect(parseLines(stdout).map(({ risk }) => Number(risk < 0.5))).toEqual(
      verdicts.map(({ human }) => human.faithful),
    );
    expect(stderr).not.toContain("fitted for");
  });

  test.each([
    [{ unsupported: undefined }, /no labels.*human\.faithful/],
    [{ human: { faithful: 4 } }, /must be 1 or 0, but it is 4/],
    [{ human: { faithful: 1 } }, /is 1, but "unsupported" marks words/],
  ])("refuses labels with %j", async (fields, message) => {
    await expect(
      fitRisk(
        await openChecker(),
        labelled.map((record) => ({ ...record, ...fields })),
      ),
    ).rejects.toThrow(message);
  });
});
