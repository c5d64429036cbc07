// The metrics of score besides ROUGE, and what all metrics share.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scoreTask } from "../../src/commands/score/task.ts";
import { formatCorpus } from "../../src/commands/score/text.ts";
import { correlate, createCorpus, createScorer, scoreAll } from "../../src/index.ts";
import { runBatch } from "../../src/runs/batch.ts";
import { fixture, node, parseLines, ROOT, readJson, scratchFolder, sumscope } from "../support/process.ts";
import { expectClose, expected, toLines } from "../support/quality.ts";

const score = (records, ...flags) => sumscope(["score", ...flags], { input: toLines(records) });
const { cases, records, pooled } = expected("sacrebleu");
const BOTH = ["--metrics", "bleu,chrf"];

async function collect(outcomes) {
  const all = [];
  for await (const outcome of outcomes) all.push(outcome);
  return all;
}

function scored(record, options) {
  const warnings = [];
  const { scores } = createScorer({ ...options, onWarning: (message) => warnings.push(message) }).score(record);
  return { scores, warnings };
}

describe("BLEU and chrF", () => {
  function expectPooled(corpus) {
    for (const name of ["bleu", "chrf"]) {
      const values = corpus.systems.map(({ system, means }) => [system, means[`scores.${name}.value`].value]);
      expectClose(Object.fromEntries(values), pooled[name].systems);
      expect(corpus.pooled[name]).toBe(pooled[name].signature);
    }
  }

  test("of each record are sacreBLEU's, empty references included", async () => {
    const results = parseLines((await score(cases, ...BOTH, "--profile", "rouge155", "--json")).stdout);
    expectClose(
      results.map(({ scores }) => ({ bleu: scores.bleu.value, chrf: scores.chrf.value })),
      cases.map((each) => each.expected),
    );
  });

  test("pool the counts of a system, in its interval and its test too", async () => {
    const corpus = JSON.parse((await score(records, ...BOTH, "--corpus", "--resamples", "20000")).stdout);
    expectPooled(corpus);
    for (const name of ["bleu", "chrf"]) {
      const [loose, close] = corpus.systems.map(({ means }) => means[`scores.${name}.value`]);
      const { systems, p, interval } = pooled[name];
      expect(close.versusBaseline.difference).toBeCloseTo(systems.close - systems.loose, 6);
      // Both sides' figures come from random draws.
      expect(Math.abs(close.versusBaseline.p - p)).toBeLessThan(0.01);
      expect(Math.abs(loose.low - interval[0]) + Math.abs(loose.high - interval[1])).toBeLessThan(1.5);
    }
  });

  test("are pooled after resuming, and after merging shards", async () => {
    const folder = scratchFolder();
    const [input, resumed, first, second, merged] = ["in.jsonl", "r", "1", "2", "m"].map((name) => join(folder, name));
    writeFileSync(input, toLines(records));
    const run = (...flags) => sumscope(["score", input, ...BOTH, ...flags]);
    await run("--out", resumed, "--limit", "5");
    expect((await run("--out", resumed)).stderr).toContain("Resuming");
    await run("--out", first, "--shard", "1/2");
    await run("--out", second, "--shard", "2/2");
    await sumscope(["merge", first, second, "--out", merged]);
    for (const out of [resumed, merged]) expectPooled(readJson(join(out, "corpus.json")));
  });

  test("sign a varying number of references as sacreBLEU does, and a value without counts is averaged", () => {
    const [corpus, brought] = [createCorpus(), createCorpus()];
    const { score } = createScorer({ metrics: ["bleu"], profile: "rouge155", onWarning() {} });
    for (const each of cases) corpus.add(score(each));
    expect(corpus.report().pooled.bleu).toMatch(/^nrefs:var\|case:mixed\|/);
    expect(corpus.report().systems[0].means["scores.bleu.value"].value).toBeCloseTo(pooled.bleu.cases, 6);
    for (const value of [10, 30]) brought.add({ scores: { bleu: { value } } });
    expect(brought.report().systems[0].means["scores.bleu.value"].value).toBe(20);
  });

  test.each([
    [{ summary: "大坝经受住了洪水。", reference: "大坝挡住了洪水。" }, { metrics: ["bleu"] }, [/spaces.*Use chrf/]],
    [{ summary: "大坝 经受住 了 洪水 。", reference: "大坝 挡住 了 洪水 。" }, { metrics: ["bleu"] }, []],
    [{ summary: "大坝经受住了洪水。", reference: "大坝挡住了洪水。" }, { metrics: ["chrf"] }, []],
    [{ summary: "It held", references: ["It held all night", ""] }, { metrics: ["bleu"] }, [/empty reference/]],
    [{ summary: "It held", reference: "It held" }, { metrics: ["bleu"], maxWords: 1 }, [/ROUGE only.*bleu/]],
  ])("warn of what misleads in %j with %j", (record, options, messages) => {
    expect(scored(record, { ...options, profile: "rouge155" }).warnings).toEqual(
      messages.map((message) => expect.stringMatching(message)),
    );
  });

  test("go into CSV, and from there to correlate", async () => {
    const judged = records.map(({ expected, ...record }) => ({ ...record, human: { quality: expected.chrf } }));
    const { stdout } = await score(judged, ...BOTH, "--csv");
    const { stdout: ranked } = await sumscope(["correlate", "--metrics", "bleu,chrf", "--level", "global", "--json"], {
      input: stdout,
    });
    expect(parseLines(ranked)).toMatchObject([
      { metric: "scores.chrf.value", value: expect.closeTo(1, 9) },
      { metric: "scores.bleu.value" },
    ]);
  });
});

describe("markers and reasoning", () => {
  const metrics = ["rouge1", "rougeLsum", "bleu", "chrf"];
  const CLEAN = {
    summary: "trains ran late\nrain closed roads",
    references: ["rain closed roads\ntrains ran very late"],
  };

  test.each([
    [
      { sentences: "markers" },
      "<t> trains ran late </t> <t> rain closed roads </t>",
      "rain closed roads<q>trains ran very late",
    ],
    [{ sentences: "markers" }, "trains ran late<n>rain closed roads", CLEAN.references[0]],
    [{ dropReasoning: true }, `<think>Keep it short.</think>\n${CLEAN.summary}`, CLEAN.references[0]],
    [{ dropReasoning: true }, CLEAN.summary, `Keep it short.\n</think>\n\n${CLEAN.references[0]}`],
  ])("%j gives the clean text's scores for %j, and without it each metric warns", (options, summary, reference) => {
    const record = { summary, references: [reference] };
    expect(scored(record, { metrics, profile: "rouge155", ...options })).toEqual(scored(CLEAN, { metrics }));
    for (const metric of ["rouge1", "chrf"]) {
      const { scores, warnings } = scored(record, { metrics: [metric], profile: "rouge155" });
      expect(scores).not.toEqual(scored(CLEAN, { metrics: [metric] }).scores);
      expect(warnings).toEqual([expect.stringContaining(Object.keys(options)[0])]);
    }
  });

  test("the flags reach features and predictors, and the record keeps its text", async () => {
    const marked = { ...CLEAN, summary: "<think>Two points.</think>trains ran late<n>rain closed roads" };
    const flags = ["--features", "--predictor", "realsumm-litePyramid", "--profile", "rouge155", "--json"];
    const [cleaned] = parseLines(
      (await score([marked], ...flags, "--sentences", "markers", "--drop-reasoning")).stdout,
    );
    const [clean] = parseLines((await score([CLEAN], ...flags)).stdout);
    expect(cleaned).toEqual({ ...clean, summary: marked.summary });
  });
});

describe("a metric of the user's own", () => {
  const rows = Array.from({ length: 12 }, (_, topic) => [`old,${topic},${topic}`, `new,${topic},${topic + 2}`]).flat();
  const table = ["System,Topic,Judge", ...rows].join("\n");

  test("ranks and tests systems by a column, with no texts at all", async () => {
    const { stdout, status } = await sumscope(["score", "--metric-column", "judge"], { input: table });
    expect(status).toBe(0);
    expect(stdout).toMatch(
      /^system +summaries +judge .*\nnew +12 +7\.5000 .* \+2\.0000 +(<0\.001|0\.00\d)\nold +12 +5\.5000/,
    );
    expect(stdout).toContain("new is better at judge.");
  });

  test("leaves out an empty cell with a warning, and refuses a column that is not there or holds no number", async () => {
    const input = table.replace("new,0,2", "new,0,");
    const { stdout, stderr } = await sumscope(["score", "--metric-column", "Judge", "--corpus"], { input });
    expect(JSON.parse(stdout).systems[1].means["scores.Judge.value"]).toMatchObject({
      value: 8,
      versusBaseline: { topics: 11 },
    });
    expect(stderr).toContain("Judge has no value");
    const stale = { judge: null, scores: { judge: { value: 1 } } };
    expect(scored(stale, { metricColumns: ["judge"] }).scores).toStrictEqual({});
    const failed = await score([{ mine: 1 }, { judge: "good" }], "--metric-column", "judge");
    expect(failed).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/its numbers are: mine.*must be a number/s),
    });
  });

  test("records that nothing ties together are not tested as pairs", async () => {
    const unpaired = [1, 2, 3, 4].map((judge) => ({ system: judge % 2, judge }));
    expect((await score(unpaired, "--metric-column", "judge")).stdout).toContain("no shared topic");
  });

  test("may be a function, which scoreAll awaits", async () => {
    const length = ({ summary }) => summary.length;
    expect(scored({ summary: "held" }, { customMetrics: { length } }).scores).toEqual({ length: { value: 4 } });
    const customMetrics = { slow: async ({ summary }) => (summary ? summary.length : Number.NaN) };
    expect(() => scored({ summary: "held" }, { customMetrics })).toThrow("Use scoreAll");
    expect(await collect(scoreAll([{ summary: "" }, { summary: "held" }], { customMetrics }))).toMatchObject([
      { error: expect.stringContaining("The metric slow failed: it gave NaN") },
      { result: { scores: { slow: { value: 4 } } } },
    ]);
    expect(() => createScorer({ metrics: ["bleu"], customMetrics: { bleu: length } })).toThrow("Two metrics are named");
  });
});

test("the verdict counts a difference only if it survives the correction for several metrics", async () => {
  // Six wins in six have a p of 1 in 32, which is significant alone and not among three. Twelve have 1 in 2,048.
  const columns = (topic, step) => ({ six: topic < 6 ? step : null, loss: -step, also: topic < 6 ? step : null });
  const input = [0, 1].flatMap((step) =>
    Array.from({ length: 12 }, (_, topic) => ({ system: `s${step}`, topic, ...columns(topic, step) })),
  );
  const run = async (...names) =>
    (await score(input, "--resamples", "9999", ...names.flatMap((name) => ["--metric-column", name]))).stdout;
  expect(await run("six")).toContain("s1 is better at six.");
  expect(await run("six", "loss", "also")).toContain(
    "s1 is worse at loss; on too few shared topics to test at six, also.",
  );
});

describe("a verdict", () => {
  /** The new system's figure is higher by `gain(topic)`. */
  function verdict(name, topics, options, gain = () => 1) {
    const [corpus, { score }] = [createCorpus(), createScorer({ metricColumns: [name], ...options })];
    for (let topic = 0; topic < topics; topic++) {
      corpus.add(score({ system: "old", topic, [name]: topic }));
      corpus.add(score({ system: "new", topic, [name]: topic + gain(topic) }));
    }
    return formatCorpus({ ...corpus.report(), signature: "" }, "f1");
  }

  test.each([
    ["risk", {}, "worse"],
    ["givenRisk", {}, "worse"],
    ["asterisk", {}, "better"],
    ["risk", { higherIsBetter: ["risk"] }, "better"],
    ["judge.errors", { lowerIsBetter: ["judge.errors"] }, "worse"],
  ])("on a higher %s with %j is %s, and the better system comes first", (name, options, finding) => {
    const text = verdict(name, 8, options);
    expect(text).toContain(`new is ${finding} at ${name}.`);
    expect(text.split("\n")[1]).toMatch(finding === "worse" ? /^old/ : /^new/);
  });

  test("needs six topics, since five wins in five have a p of 1 in 16", () => {
    for (const topics of [1, 5]) expect(verdict("judge", topics)).toContain("new is on too few shared topics to test");
    expect(verdict("judge", 6)).toContain("new is better");
    expect(verdict("judge", 6, {}, (topic) => (-1) ** topic)).toContain("new is not significantly different");
  });

  test("refuses a direction for a column that is not scored", () => {
    expect(() => verdict("judge", 1, { lowerIsBetter: ["jugde"] })).toThrow("no metric of your own");
  });

  test("of correlate puts a risk that falls as ratings rise first", () => {
    const rows = [1, 3, 2, 4].map((rouge, n) => ({ system: n, rouge, risk: -n, human: { quality: n } }));
    expect(correlate(rows)[0].metrics).toMatchObject([
      { metric: "risk", value: expect.closeTo(-1) },
      { metric: "rouge" },
    ]);
  });
});

describe("a metric with a first pass", () => {
  /** The share of the whole input's letters that a summary has. */
  const SHARE = {
    check() {},
    readsTwice: () => true,
    async load({ records }) {
      let total = 0;
      for await (const { summary } of records()) total += summary.length;
      return {
        lookUp: () => total,
        measure: async ({ summary }, _, found) => ({ value: summary.length / found }),
      };
    },
  };
  const task = () => scoreTask({ metrics: [] }, new Map([["share", SHARE]]), true);
  const input = ["a", "bb", "ccc", "dddd"].map((summary) => ({ summary }));

  test.each(["a file", "a stream"])("sees all of %s, whatever the shard and the limit", async (kind) => {
    const path = join(scratchFolder(), "input.jsonl");
    writeFileSync(path, toLines(input));
    const outcomes = await collect(
      runBatch(kind === "a file" ? path : input.values(), task(), { shard: "2/2", limit: 3 }),
    );
    expect(outcomes.map(({ result }) => result)).toEqual([{ summary: "bb", scores: { share: { value: 0.2 } } }]);
  });

  test("hands a worker, which has no input, what it found", async () => {
    const dispatcher = await task().start(async function* () {
      yield* input;
    });
    const sent = JSON.parse(JSON.stringify(dispatcher.preview(input[3])));
    expect(await (await task().start()).work(sent, "last")).toEqual({
      summary: "dddd",
      scores: { share: { value: 0.4 } },
    });
  });

  test("does not resume on a stream that has grown, since every result would change", async () => {
    const out = join(scratchFolder(), "run");
    await collect(runBatch(input.slice(0, 2), task(), { out }));
    await expect(collect(runBatch(input, task(), { out }))).rejects.toThrow(/input .* was different/);
  });
});

test("correlate tells the metric coverage from the feature", async () => {
  const rows = [1, 2, 3, 4].map((n) => ({ system: n, features: { "source.coverage": -n }, human: { quality: n } }));
  const run = (input) => sumscope(["correlate", "--metrics", "coverage", "--json"], { input: toLines(input) });
  const both = await run(rows.map((row) => ({ ...row, scores: { coverage: { value: row.system } } })));
  expect(parseLines(both.stdout).map(({ metric }) => metric)).toEqual(["scores.coverage.value"]);
  expect((await run(rows)).stderr).toContain("only the feature source.coverage");
});

test("programs that are typed against scores and alignments compile", async () => {
  const tsc = join(ROOT, "node_modules", "typescript", "bin", "tsc");
  const flags = [
    "--ignoreConfig",
    "--noEmit",
    "--strict",
    "--skipLibCheck",
    "--module",
    "nodenext",
    "--target",
    "es2022",
  ];
  const programs = ["scores.ts", "alignments.ts"].map((name) => fixture("types", name));
  expect(await node([tsc, ...flags, ...programs])).toMatchObject({ status: 0, stdout: "" });
});
