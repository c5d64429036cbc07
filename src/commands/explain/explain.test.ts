import { describe, expect, test, vi } from "vitest";
import { family } from "../../../test/support/families.ts";
import { readJson, readLines } from "../../../test/support/process.ts";
import { DOCUMENTS, expectScores, loadTiny, tiny } from "../../../test/support/tiny.ts";
import { explain, summarize } from "../../index.ts";

const [FERRY, CAFE] = DOCUMENTS;
const QUICK = { probe: false, methods: [] };
const tokensOf = (list) => list.map(({ token }) => token);

async function explainWithBart(record, options = {}, loadOptions = {}) {
  return explain(await loadTiny("bart-summarizer", loadOptions), record, { lm: tiny("bart-pretrained"), ...options });
}

describe("the explanation", () => {
  test("keeps the record's own fields, and its offsets survive accents and emoji", async () => {
    const { mine, source, summary, sentences, decisions, words } = await explainWithBart({ ...CAFE, mine: [1] }, QUICK);
    expect(mine).toEqual([1]);
    expect(sentences.map(({ start, end }) => source.slice(start, end))).toEqual(source.split("\n"));
    expect(words.map(({ text }) => text).join(" ")).toBe("A market café has won £ 2,500 for its rye loaf 🍞 .");
    for (const { text, start, end } of [...decisions, ...words]) expect(summary.slice(start, end)).toBe(text);
    // This vocabulary has one token for the loaf and the full stop after it.
    for (const { mode, start, pos, decision } of words.slice(0, -1)) {
      expect(decisions[decision]).toMatchObject({ mode, start, pos });
    }
    expect(decisions[words.at(-1).decision].text).toBe("🍞.");
  });

  test("lists each configuration's likeliest tokens, matched across vocabularies", async () => {
    const model = await loadTiny("bart-summarizer");
    const lm = tiny("gpt2");
    const [{ alternatives }] = (await explain(model, FERRY, { ...QUICK, lm })).decisions;
    for (const [configuration, list] of Object.entries(alternatives)) {
      expect(list.map(({ p }) => p)).toEqual(list.map(({ p }) => p).sort((a, b) => b - a));
      const { token, p } = list.find(({ text }) => text.trim());
      const forced = { source: FERRY.source, summary: model.tokenizer.decode([token]).text, summaryTokens: [token] };
      expect((await explain(model, forced, { ...QUICK, lm })).decisions[0].p[configuration]).toBeCloseTo(p, 6);
    }
  });

  test("probes and attributes only decisions in mode CT", async () => {
    const { decisions } = await explain(await loadTiny("t5-summarizer"), CAFE, { lm: tiny("t5-pretrained") });
    expect(new Set(decisions.map(({ mode }) => mode)).size).toBeGreaterThan(1);
    for (const { mode, hard, sentenceP, attribution } of decisions) {
      expect([hard, Boolean(sentenceP), Boolean(attribution)]).toEqual(Array(3).fill(mode === "CT"));
    }
  });

  test("of a generated summary uses its own ids, even by way of summarize", async () => {
    const model = await loadTiny("bart-summarizer");
    const summarized = await summarize(model, FERRY);
    expect(model.tokenizer.encode(summarized.summary).map(({ id }) => id)).not.toEqual(summarized.summaryTokens);
    const explained = await explainWithBart(summarized, QUICK);
    expect(tokensOf(explained.decisions)).toEqual(summarized.summaryTokens);
    expect(explained.givenSummary).toBe(FERRY.summary);

    const edited = await explainWithBart({ ...summarized, summary: "The island" }, QUICK);
    expect(edited.decisions.map(({ text }) => text)).toEqual(["The", "island"]);
  });

  test("of a long source is cut, with a warning, to the sentences that the model saw", async () => {
    const onWarning = vi.fn();
    const long = { ...FERRY, source: Array(400).fill(FERRY.source).join("\n") };
    const { truncated, sourceTokens, sentences, decisions } = await explainWithBart(long, { onWarning, pairs: 2 });
    expect([truncated, sourceTokens.length, sourceTokens.at(-1).token]).toEqual([true, 384, 2]);
    expect(sentences.at(-1).end).toBe(sourceTokens.at(-2).end);
    expect(decisions.find(({ sentenceP }) => sentenceP).sentenceP).toHaveLength(sentences.length);
    expect(onWarning).toHaveBeenCalledExactlyOnceWith(expect.stringContaining("cut to 384 tokens"));
  });

  test("takes a literal mask or closing token as text", async () => {
    const { sourceTokens, decisions } = await explainWithBart({
      source: "A <mask> b </s> c.",
      summary: "A <mask></s>",
    });
    expect(tokensOf(sourceTokens).filter((token) => token < 4 || token === 445)).toEqual([0, 2]);
    expect(decisions.map(({ text }) => text).join("")).toBe("A <mask></s>");
  });

  test.each([
    [{ source: " \n" }, {}, "The source is empty"],
    [{ text: "a" }, {}, 'no "source" field (it has: text)'],
    [{ source: "a", summary: "" }, {}, "The summary is empty"],
    [{ source: "a", summary: "x ".repeat(400) }, {}, "Shorten it"],
    [FERRY, { lm: tiny("t5-pretrained") }, "cannot be matched"],
    [FERRY, { lm: tiny("bart-summarizer") }, "has no mask token"],
    [FERRY, { methods: ["shap"] }, 'no method "shap". Choose from: random, lead'],
    [FERRY, { steps: 0 }, "The option steps is wrong"],
    [FERRY, { twoStage: true, probe: false }, "needs the sentence probes"],
    [FERRY, { otherModel: tiny("bart-pretrained") }, "Only the released preset"],
    [FERRY, { focus: [{ text: "boat" }] }, '"boat" is not in the summary'],
    [FERRY, { focus: [{ start: 3, end: 999 }] }, "does not lie within"],
    [FERRY, { focus: [{ text: "weeks", against: "weeks" }] }, "cannot be told apart"],
  ])("is refused for bad input, case %#", async (record, options, message) => {
    await expect(explainWithBart(record, options)).rejects.toThrow(message);
  });
});

describe("the released preset", () => {
  const methods = ["attention", "occlusion", "input-gradient", "integrated-gradients"];

  test.each([0, 1])("agrees with a step-by-step computation in Transformers, document %i", async (i) => {
    const expected = readJson(tiny("released.json"))[i];
    const options = { preset: "released", otherModel: tiny("bart-pretrained"), allDecisions: true, methods };
    const { sourceTokens, decisions } = await explainWithBart(DOCUMENTS[i], options);
    expect(tokensOf(sourceTokens)).toEqual(expected.sourceIds);
    expected.decisions.forEach(({ distance, sentenceP, attribution }, step) => {
      for (const [key, value] of Object.entries(distance)) expect(decisions[step].distance[key]).toBeCloseTo(value, 3);
      expectScores(decisions[step].sentenceP, sentenceP);
      for (const method of methods) expectScores(decisions[step].attribution[method], attribution[method]);
    });
    const generated = await explainWithBart(DOCUMENTS[i], { ...QUICK, preset: "released", generate: true });
    expect(tokensOf(generated.decisions)).toEqual(expected.generatedIds);
  });

  test("keeps 15 sentences of at most 70 tokens", async () => {
    const source = [`The${" island".repeat(99)}`, ...Array(20).fill("The island")].join("\n");
    const options = { ...QUICK, preset: "released", onWarning() {} };
    const { sentences, sourceTokens, truncated } = await explainWithBart({ source, summary: "The" }, options);
    expect([sentences.length, sourceTokens.length, truncated]).toEqual([15, 2 + 70 + 14 * 3, true]);
    expect(source.slice(0, sentences[0].end).split(" ")).toHaveLength(70);
  });

  test("needs a BART", async () => {
    await expect(explain(await loadTiny("t5-summarizer"), FERRY, { preset: "released" })).rejects.toThrow(
      "needs a BART",
    );
  });
});

describe("attribution", () => {
  const expected = readJson(tiny("focus.json"));
  const focus = [{ text: "three weeks" }, { text: "weeks", against: "days" }];

  test("of a span and of a contrast agrees with Transformers", async () => {
    const methods = ["input-gradient", "occlusion", "attention"];
    const result = await explainWithBart(FERRY, { focus, methods, occlude: "replace", allDecisions: true });
    const [span, contrast] = result.focus;
    expect(span).toMatchObject({ text: "three weeks", start: 31, end: 42 });
    for (const method of ["input-gradient", "occlusion"]) {
      expectScores(span.attribution[method], expected.span[method]);
      expectScores(contrast.attribution[method], expected.contrast[method]);
    }
    const [three, weeks] = result.decisions.slice(-3).map(({ attribution }) => attribution.attention);
    expectScores(
      span.attribution.attention,
      three.map((score, i) => (score + weeks[i]) / 2),
    );
    expect(Object.keys(contrast.attribution)).not.toContain("attention");
  });

  test("by integrated gradients at the embeddings agrees with Transformers, whatever the memory", async () => {
    for (const memory of [1, 1e9]) {
      const options = { methods: ["integrated-gradients"], layer: "embeddings", steps: 12, onWarning() {} };
      const [span, contrast] = (await explainWithBart({ ...FERRY, focus }, options, { memory })).focus;
      expectScores(span.attribution["integrated-gradients"], expected.span.atEmbeddings);
      expectScores(contrast.attribution["integrated-gradients"], expected.contrast.atEmbeddings);
    }
  });

  test("in two stages scores the two best sentences alone", async () => {
    const options = { twoStage: true, allDecisions: true, methods: ["input-gradient"] };
    const { sentenceP, attribution, sentenceAttribution } = (await explainWithBart(FERRY, options)).decisions.at(-2);
    const best = [0, 1, 2].filter((i) => sentenceP[i] > Math.min(...sentenceP));
    expectScores(attribution["input-gradient"].filter(Boolean), expected.within[best]);
    expect([0, 1, 2].filter((i) => sentenceAttribution["input-gradient"][i] > 0)).toEqual(best);
  });

  test("of a sentence is the mean absolute score of its tokens", async () => {
    const { decisions, sourceTokens, sentences } = await explainWithBart(FERRY, { allDecisions: true });
    const [{ attribution }] = readLines(tiny("bart-summarizer+gpt2.jsonl"))[0].decisions;
    const first = attribution["input-gradient"].filter(
      (_, i) => sourceTokens[i].end !== null && sourceTokens[i].end <= sentences[0].end,
    );
    expect(decisions[0].sentenceAttribution["input-gradient"][0]).toBeCloseTo(
      first.reduce((sum, x) => sum + Math.abs(x), 0) / first.length,
      5,
    );
  });

  test("by integrated gradients reports its completeness gap, and warns when it is large", async () => {
    const run = async (steps) => {
      const onWarning = vi.fn();
      const options = { methods: ["integrated-gradients"], allDecisions: true, steps, onWarning };
      const { decisions } = await explain(await loadTiny("t5-summarizer"), FERRY, {
        ...options,
        lm: tiny("t5-pretrained"),
        layer: "embeddings",
      });
      return [
        Math.max(...decisions.map(({ completeness }) => Math.abs(completeness.gap))) < 0.02,
        onWarning.mock.calls.flat(),
      ];
    };
    expect(await run(64)).toEqual([true, []]);
    expect(await run(1)).toEqual([false, [expect.stringContaining("Raise `steps` above 1")]]);
  });

  test("by the baselines ranks only the source: lead in order, and random by its seed", async () => {
    const run = async (seed) =>
      (await explainWithBart(FERRY, { methods: ["lead", "random"], allDecisions: true, seed })).decisions.map(
        (d) => d.attribution,
      );
    const [first, again, other] = [await run(1), await run(1), await run(2)];
    expect(again).toEqual(first);
    expect(other[0].random).not.toEqual(first[0].random);
    expect(first[1].random).not.toEqual(first[0].random);
    const { lead, random } = first[0];
    expect(lead.slice(1)).toEqual([...new Set(lead.slice(1))].sort((a, b) => b - a));
    expect([lead[0], random[0], random.at(-1), Math.min(...random.slice(1, -1)) > 0]).toEqual([0, 0, 0, true]);
  });
});

test("a word is explained by its first token that is not white space, and each source token has its text", async () => {
  const record = { source: "It cost £40.", summary: "It cost 40." };
  const options = { lm: family("smollm"), methods: [], probe: false };
  const { words, decisions, sourceTokens } = await explain(await loadTiny(family("smollm")), record, options);
  const { decision, mode } = words.find(({ text }) => text === "40");
  expect(decisions.slice(decision - 1, decision + 1).map(({ text }) => text)).toEqual([" ", "4"]);
  expect(mode).toBe(decisions[decision].mode);
  const texts = sourceTokens.map(({ text }) => text);
  expect(texts[0]).toBe("<|im_start|>");
  expect(texts.join("")).toMatch(/a few sentences\..*£.*40\.<\|im_end\|>/s);
});
