// Which models `serve` uses, and when it loads them.
import { expect, test } from "vitest";
import { DEFAULT_SUMMARIZER } from "../../src/commands/models.ts";
import { cover, explain, ground, loadCoefficients } from "../../src/index.ts";
import { tinyEncoder } from "../support/encoders.ts";
import { CHECKER, openChecker, RISK_V2 } from "../support/ground.ts";
import { COMMIT, startHub } from "../support/hub-server.ts";
import { fixture, parseLines, sumscope } from "../support/process.ts";
import { MODEL_FLAGS, ownServer } from "../support/serving.ts";
import { DOCUMENTS, loadTiny, tiny } from "../support/tiny.ts";

const [{ source, summary }] = DOCUMENTS;

const post = (address, task, body, headers = {}) =>
  fetch(`${address}api/${task}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...headers },
    body: JSON.stringify(body),
  });
const answer = async (...args) => (await post(...args)).json();
const streamed = async (...args) => parseLines(await (await post(...args, { Accept: "application/x-ndjson" })).text());
const statusOf = async (address) => (await fetch(`${address}api/status`)).json();

const HUB_CHECKER = "owner/checker";
const REPOSITORIES = {
  [DEFAULT_SUMMARIZER]: tiny("bart-summarizer"),
  "facebook/bart-large": tiny("bart-pretrained"),
  [HUB_CHECKER]: tinyEncoder("deberta"),
};

const asked = ({ requests }, pattern) => [
  ...new Set(requests.filter(({ url }) => pattern.test(url)).map(({ url }) => url.split("/resolve/")[0].slice(1))),
];
const WEIGHTS = /\.(safetensors|bin)$/;

test("the default models are not asked for until they are needed", async () => {
  const hub = await startHub(REPOSITORIES);
  const { address } = await ownServer(["--threads", "1"]);
  await fetch(address);
  expect(hub.requests).toEqual([]);
  expect((await answer(address, "ground", { source, summary })).error).toMatch(/zeroshot-v2.0.* was not found/);
  expect(asked(hub, /./)).toEqual(["MoritzLaurer/deberta-v3-large-zeroshot-v2.0"]);
});

test("each model is downloaded at its first use, and the status needs none of their weights", async () => {
  const hub = await startHub(REPOSITORIES);
  const { address } = await ownServer(["--checker", HUB_CHECKER, "--threads", "1"]);
  expect(asked(hub, WEIGHTS)).toEqual([]);

  const lines = await streamed(address, "ground", { source, summary });
  expect(lines[0]).toEqual({ progress: { task: `loading ${HUB_CHECKER}`, share: 0 } });
  expect(lines.at(-1).result.claims).toHaveLength(1);
  await answer(address, "cover", { source, summary });
  expect(asked(hub, /./)).toEqual([HUB_CHECKER]);

  const status = await statusOf(address);
  expect(status.models).toEqual({
    summarizer: { name: DEFAULT_SUMMARIZER, revision: COMMIT },
    lm: { name: "facebook/bart-large", revision: COMMIT },
    checker: { name: HUB_CHECKER, revision: COMMIT, precision: "int8" },
  });
  expect(asked(hub, WEIGHTS)).toEqual([HUB_CHECKER]);

  const own = await answer(address, "ground", { source });
  expect(own.signature).toContain(`summarizer:${DEFAULT_SUMMARIZER}@`);
  expect(asked(hub, WEIGHTS)).toEqual([HUB_CHECKER, DEFAULT_SUMMARIZER]);

  expect((await streamed(address, "explain", { source, summary })).at(-1).signature).toBe(status.signature);
  expect(asked(hub, WEIGHTS)).toHaveLength(3);
});

test("a model that cannot be had stops only the work that needs it, and is tried again", async () => {
  const repositories = { ...REPOSITORIES, [DEFAULT_SUMMARIZER]: undefined };
  await startHub(repositories);
  const { address } = await ownServer(CHECKER);
  expect(await statusOf(address)).toMatchObject({
    models: { summarizer: { name: DEFAULT_SUMMARIZER, revision: "" }, checker: { name: CHECKER[1] } },
    signature: (await answer(address, "ground", { source, summary })).signature,
  });

  const refused = await post(address, "summarize", { source });
  expect([refused.status, (await refused.json()).error]).toEqual([
    422,
    expect.stringMatching(/bart-large-cnn was not found/),
  ]);
  repositories[DEFAULT_SUMMARIZER] = tiny("bart-summarizer");
  expect((await answer(address, "summarize", { source })).summary).not.toBe("");
});

test("with a checker, support, coverage and citations are the library's", async () => {
  const { address } = await ownServer([...MODEL_FLAGS, ...CHECKER, "--coefficients", RISK_V2]);
  const checker = await openChecker();
  const options = { coefficients: await loadCoefficients(RISK_V2), onWarning() {} };
  expect(await answer(address, "ground", { source, summary })).toMatchObject(
    await ground(checker, { source, summary }, options),
  );

  for (const given of [{ source }, { source, references: ["A boat will run."] }, { keyFacts: ["The ferry stops."] }]) {
    const { coverage, factsFrom, facts } = await cover(checker, { ...given, summary });
    const signature = expect.stringMatching(/^cover\|checker:/);
    const covered = await answer(address, "cover", { ...given, summary });
    expect(covered).toEqual({ coverage, factsFrom, facts, signature, notes: [] });
  }
  expect((await answer(address, "cover", { summary, keyFacts: [" "] })).error).toMatch(/nothing to take facts from/);

  const citing = { lm: tiny("bart-pretrained"), methods: [], probe: false, citeMethod: "leave-one-out" };
  const { sentences, citations } = await explain(await loadTiny("bart-summarizer"), { source, summary }, citing);
  expect(await answer(address, "cite", { source, summary, method: "leave-one-out" })).toMatchObject({
    sentences,
    citations,
    signature: expect.stringContaining("citeMethod:leave-one-out"),
  });
});

test.each([
  [["--checker", "nobody/nothing"], 1, /nobody\/nothing/],
  [["--checker", tiny("bart-summarizer")], 1, /bart/],
  [[...CHECKER, "--model", "nobody/nothing"], 1, /nobody\/nothing/],
  [[...CHECKER, "--coefficients", "t5-small"], 2, /for the summarizer/],
  [["--prompt", "Summarize."], 2, /must hold \{source\}/],
])("%j is refused before the workbench opens", async (flags, status, reason) => {
  const stderr = expect.stringMatching(reason);
  expect(await sumscope(["serve", ...flags, "--port", "0"])).toMatchObject({ status, stdout: "", stderr });
});

test("a GGUF model is served, under the signature that was given before its weights were loaded", async () => {
  const { address } = await ownServer(["--model", fixture("gguf", "smollm.gguf"), ...CHECKER]);
  const status = await statusOf(address);
  const texts = { source: "The ferry left. It rained.", summary: "The ferry." };
  const { result, signature } = (await streamed(address, "explain", texts)).at(-1);
  expect([signature, result.citations.length]).toEqual([status.signature, 1]);
  expect(status.methods).toEqual(["random", "lead", "occlusion"]);
  const refused = await answer(address, "attribute", { ...texts, decision: 0, method: "attention" });
  expect(JSON.stringify(refused)).toContain("gives no attention");
});
