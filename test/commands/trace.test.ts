import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { trace } from "../../src/index.ts";
import { readJson, scratchFolder, sumscope } from "../support/process.ts";

const DISTANCES = { PT: { lm: 0.1, empty: 1.9 }, FT: { lm: 1.6, empty: 0.2 }, CT: { lm: 1, empty: 1 } };
const REFERENCE = "The old stone bridge at the weir will close for repairs until the spring.";

/** A result in which a word's mode follows it after a slash. */
function explained(id, marked, fields = {}) {
  const summary = marked.replace(/\/[A-Z]{2}/g, "");
  const modes = [...marked.matchAll(/(?:\w+|\.)(?:\/([A-Z]{2}))?/g)].map(([, mode = "CT"]) => mode);
  const words = [...summary.matchAll(/\w+|\./g)].map(({ 0: text, index }, i) => ({
    start: index,
    end: index + text.length,
    pos: text === "." ? "PUNCT" : "NOUN",
    mode: modes[i],
    decision: i,
  }));
  const decisions = modes.map((mode) => ({ token: 0, mode, distance: DISTANCES[mode] }));
  return { id, source: "", summary, sentences: [], sourceTokens: [], decisions, words, ...fields };
}

function setUp(files) {
  const folder = scratchFolder();
  const settings = {
    preset: "plain",
    prompt: "",
    maxSourceTokens: 9,
    methods: [],
    layer: "encoder",
    steps: 1,
    occlude: "hide",
    twoStage: false,
  };
  const results = [
    explained("a", "Ferry/FT fares rise as the harbour board/PT meets./FT", { reference: REFERENCE }),
    explained("b", "Our series of letters/FT on the harbour board/PT."),
    explained("c", "A series of letters/FT and a series of letters/FT."),
  ];
  const finished = { records: 3, results: 3, errors: 0 };
  const all = {
    "manifest.json": JSON.stringify({ formatVersion: 1, command: "explain", signature: "", settings, finished }),
    "results.jsonl": results.map((result) => `${JSON.stringify(result)}\n`).join(""),
    ...files,
  };
  for (const [name, content] of Object.entries(all)) writeFileSync(join(folder, name), content);
  return { folder, corpus: Object.keys(files).map((name) => join(folder, name)) };
}

const TEXT = [
  "A box of letters, a box of  letters and a box of pens.",
  "",
  "The Harbour Board met. The harbour boardwalk is shut. Proof letters.",
  `He said: ${REFERENCE}`,
  "bridge at the weir will close for repairs until then",
].join("\n");

test("ranks PT and FT phrases, and counts them as whole words in gzipped text", async () => {
  const { folder, corpus } = setUp({ "train.txt.gz": gzipSync(TEXT) });
  const result = await trace(folder, { corpus });
  const example = { where: `${corpus[0]}, line 1`, text: expect.stringContaining("A box of letters") };
  expect(result.phrases).toMatchObject([
    { phrase: "of letters", context: "of", mode: "FT", count: 3, documents: 2, contrast: expect.closeTo(1.4) },
    { phrase: "harbour board", mode: "PT", count: 2, documents: 2, found: [{ count: 0, contextCount: 1, p: 0 }] },
  ]);
  expect(result.phrases[0].found).toEqual([{ count: 2, contextCount: 3, p: 2 / 3, examples: [example, example] }]);
  expect(result.corpora).toEqual([{ name: corpus[0], texts: 4, meanCounts: { FT: 2, PT: 0 } }]);
  expect(readJson(join(folder, "trace.json"))).toEqual(result);
});

test("a reference is memorised if a text shares four 7-grams with it, but not three", async () => {
  const { folder, corpus } = setUp({ "train.txt": TEXT });
  expect(await trace(folder, { corpus })).toMatchObject({
    references: 1,
    memorised: [{ id: "a", matches: 1, examples: [{ where: `${corpus[0]}, line 4`, shared: 8 }] }],
  });
});

test("case, context and modes can be chosen", async () => {
  const { folder, corpus } = setUp({ "train.txt": TEXT });
  const { phrases } = await trace(folder, { corpus, ignoreCase: true, context: 2, modes: ["PT"] });
  expect(phrases).toMatchObject([{ phrase: "the harbour board", found: [{ count: 1, contextCount: 2, p: 0.5 }] }]);
});

test("each field of records is counted apart, and a bad line is passed over", async () => {
  const record = JSON.stringify({
    source: "out of time",
    references: ["of letters", "of letters"],
    title: "of letters",
  });
  const { folder, corpus } = setUp({ "train.jsonl": `${record}\n{oops\n${record}` });
  const onWarning = vi.fn();
  const { corpora, phrases } = await trace(folder, { corpus, onWarning });
  expect(corpora.map(({ name }) => name)).toEqual([`${corpus[0]}:source`, `${corpus[0]}:references`]);
  expect(phrases[0].found).toMatchObject([
    { count: 0, contextCount: 2 },
    { count: 4, p: 1 },
  ]);
  expect(phrases[1].found[0].p).toBeNull();
  expect(onWarning).toHaveBeenCalledExactlyOnceWith(expect.stringMatching(/^1 record.*line 2/));

  const titles = await trace(folder, { corpus, corpusFields: ["title"], onWarning });
  expect(titles.phrases[0].found).toMatchObject([{ count: 2 }]);
  await expect(trace(folder, { corpus, corpusFields: ["body"] })).rejects.toThrow("`corpusFields`");
});

test("a person gets a table, examples and the overlap test, from a corpus on stdin", async () => {
  const { folder } = setUp({});
  const { status, stdout } = await sumscope(["trace", folder, "--corpus", "-"], { input: TEXT });
  expect(status).toBe(0);
  expect(stdout).toMatch(/^of letters +FT +2 +2 of 3 +0\.67$/m);
  expect(stdout).toContain("  stdin, line 1: A box of letters");
  expect(stdout).toContain("1 of 1 references share more than three 7-grams");
});

test("a missing or cut-off corpus, or a wrong mode, is refused", async () => {
  const { folder, corpus } = setUp({ "cut.txt.gz": gzipSync(TEXT).subarray(0, 40) });
  await expect(trace(folder, { corpus: [...corpus, "absent.txt"] })).rejects.toThrow(
    "absent.txt: there is no such file",
  );
  await expect(trace(folder, { corpus })).rejects.toThrow("cut off");
  await expect(trace(folder, { corpus, modes: ["XT"] })).rejects.toThrow(/modes.*Choose from: LM/);
});
