import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../test/support/process.ts";
import { readRecords } from "./read.ts";

/** The first file is the input, unless `input` names a folder. */
async function read(files, optionsIn = () => ({}), input = Object.keys(files)[0]) {
  const folder = scratchFolder();
  const at = (name) => join(folder, name);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(at(name)), { recursive: true });
    writeFileSync(at(name), typeof content === "string" ? content : JSON.stringify(content, null, 1));
  }
  const found = [];
  for await (const { record, error } of readRecords(at(input), optionsIn(at))) found.push(record ?? error.message);
  return found;
}

const CONTEXT = ["It opens at eight.", "It shuts at six."];
const RIGHT = { source: CONTEXT.join("\n\n"), summary: "At eight.", reference: "Eight." };
const GOLDEN = { input: "When?", actual_output: "At eight.", expected_output: "Eight." };
const CASE = {
  name: "a",
  input: "When?",
  actualOutput: "At eight.",
  expectedOutput: "Eight.",
  retrievalContext: CONTEXT,
};

test.each([
  ["a.json", [{ ...GOLDEN, retrieval_context: CONTEXT, context: ["Other."] }]],
  ["a.json", [{ ...GOLDEN, retrieval_context: null, context: CONTEXT }]],
  [
    "a.csv",
    `input,actual_output,expected_output,retrieval_context,context\nWhen?,At eight.,Eight.,,${CONTEXT.join("|")}\n`,
  ],
  ["a.jsonl", JSON.stringify({ ...GOLDEN, retrieval_context: CONTEXT.join("|") })],
  ["a.json", { testCases: [CASE], conversationalTestCases: [], metricsScores: [{ metric: "x" }] }],
  ["a.json", { testRunData: { testCases: [CASE] }, testRunLink: "" }],
  [
    "a.jsonl",
    JSON.stringify({ user_input: "When?", retrieved_contexts: CONTEXT, response: "At eight.", reference: "Eight." }),
  ],
  ["a.csv", `user_input,reference_contexts,response,reference\nWhen?,"['${CONTEXT.join("', '")}']",At eight.,Eight.\n`],
  ["a.json", { question: ["When?"], contexts: [CONTEXT], answer: ["At eight."], ground_truth: ["Eight."] }],
])("DeepEval's and RAGAS's context is the source, and never the question (%s, %#)", async (name, content) => {
  expect(await read({ [name]: content })).toMatchObject([RIGHT]);
});

test("without a context DeepEval's input is the source, and a named column wins", async () => {
  const files = {
    "a.json": [
      { ...GOLDEN, context: [] },
      { ...GOLDEN, context: CONTEXT },
    ],
  };
  expect((await read(files)).map(({ source }) => source)).toEqual(["When?", RIGHT.source]);
  expect(await read(files, () => ({ fields: { source: "input" } }))).toMatchObject([
    {},
    { source: "When?", context: CONTEXT },
  ]);
});

test("promptfoo's systems are a prompt and a provider, and a failed call has no summary", async () => {
  const row = { vars: { minutes: "We met.", n: 2 }, provider: { id: "local" }, testIdx: 4 };
  const results = [
    { ...row, prompt: { label: "short" }, response: { output: "Met." } },
    { ...row, prompt: { label: "Summarize:\n{{minutes}}" }, promptIdx: 1, response: { error: "429" } },
  ];
  const [first, second] = await read({ "a.json": { evalId: "e", results: { version: 3, results }, config: {} } });
  expect(first).toMatchObject({ source: "We met.", summary: "Met.", system: "short (local)", topic: 4 });
  expect([second.system, second.summary]).toEqual(["prompt 2 (local)", undefined]);
});

const TURNS = [
  { speaker: "Noor", content: "I will\norder it.", start: 3 },
  { speaker: 2, content: "Fine." },
];
const SAID = "Noor: I will order it.\nSpeaker 2: Fine.";
const SRT = "1\n00:00:01,000 --> 00:00:02,500\nYes, we will.\n\n2\n00:00:03,000 --> 00:00:04,000\nNo, we won't.";

test.each([
  ["a.jsonl", JSON.stringify({ transcript: TURNS, summary: "x" })],
  ["a.csv", `source,summary\n"${JSON.stringify(TURNS).replaceAll('"', '""')}",x\n`],
  ["a.json", TURNS],
  ["a.jsonl", TURNS.map((turn) => JSON.stringify(turn)).join("\n")],
])("a list of turns is one source, and is kept as it came (%s, %#)", async (name, content) => {
  expect(await read({ [name]: content })).toMatchObject([{ source: SAID, givenSource: TURNS }]);
});

test("a bad turn fails its transcript, and speeches with summaries stay records", async () => {
  expect(await read({ "a.json": [...TURNS, { speaker: "Carl" }] })).toEqual([expect.stringContaining("lacks")]);
  expect(await read({ "a.json": Array(2).fill({ speaker: "Noor", text: "We met.", summary: "Met." }) })).toHaveLength(
    2,
  );
});

test("a subtitle file is one source with a whole file as its summary, and a folder's find theirs by name", async () => {
  const summary = "They will.\n\n- Or not.";
  const alone = await read({ "a.srt": SRT, "s.txt": summary }, (at) => ({ with: { summary: at("s.txt") } }));
  expect(alone).toEqual([{ id: "a.srt", source: SRT, summary }]);
  const files = { "calls/a.srt": SRT, "calls/b.vtt": "WEBVTT", "notes/a.txt": summary, "notes/b.md": "None." };
  const both = await read(files, (at) => ({ with: { summary: at("notes") } }), "calls");
  expect(both).toEqual([...alone, { id: "b.vtt", source: "WEBVTT", summary: "None." }]);
});
