import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { expectedOf, family } from "../../../test/support/families.ts";
import { readJson, scratchFolder, sumscope } from "../../../test/support/process.ts";
import { alteredCopy, DOCUMENTS, loadTiny, tiny } from "../../../test/support/tiny.ts";
import { explain, explainAll, faithfulness, summarize } from "../../index.ts";
import { Runner } from "../runtime/runner.ts";

const [{ source, summary }] = DOCUMENTS;
const withSettings = (name, settings) => alteredCopy(family(name), { "tokenizer_config.json": settings });
const UNNAMED = { src_lang: null, tgt_lang: null };

/** The special tokens of the encoder's input and of the decoder's start. */
async function toldTo(folder, options) {
  const model = await loadTiny(folder, { onWarning() {}, ...options });
  const states = vi.spyOn(Runner.prototype, "states");
  await model.states([{ input: model.frame(""), summary: [5], steps: [0] }]);
  const [[[{ input, summary, steps }]]] = states.mock.calls;
  states.mockRestore();
  return [input.ids, summary.slice(0, steps[0])].map((ids) => ids.map((id) => model.tokenizer.pieces[id]).join(" "));
}

test.each([
  ["mbart25", {}, { summaryLanguage: "ja" }, ["</s> de_DE", "ja_XX"]],
  ["mbart25", UNNAMED, { sourceLanguage: "ru_RU" }, ["</s> ru_RU", "ru_RU"]],
  ["mbart25", UNNAMED, { summaryLanguage: "fi" }, ["</s> fi_FI", "fi_FI"]],
  ["mbart50", {}, { sourceLanguage: "uk", summaryLanguage: "sl_SI" }, ["uk_UA </s>", "</s> sl_SI"]],
  ["mbart50", { tgt_lang: "de_DE" }, {}, ["pl_PL </s>", "</s> fr_XX"]],
])("%s with %j and the options %j is told %j", async (name, settings, options, expected) => {
  expect(await toldTo(withSettings(name, settings), options)).toEqual(expected);
});

test("a decoder that starts with a code names the summary's language", async () => {
  const { tokenizer } = await loadTiny(family("mbart25"));
  const folder = alteredCopy(family("mbart25"), { "config.json": { decoder_start_token_id: tokenizer.idOf("ro_RO") } });
  expect(await toldTo(folder)).toEqual(["</s> de_DE", "ro_RO"]);
});

test("the options give what Transformers gives for a checkpoint that names those languages", async () => {
  const model = await loadTiny(withSettings("mbart25", UNNAMED), { sourceLanguage: "de" });
  const lm = withSettings("mbart25", { src_lang: "en_XX", tgt_lang: "en_XX" });
  const { decisions, words } = await explain(model, { source, summary }, { lm, methods: [], probe: false });
  const [{ p, generatedIds }] = expectedOf("mbart25").documents;
  for (const key of ["full", "lm"]) {
    expect(decisions.map((each) => Math.log(each.p[key]))).toEqual(p[key].map((x) => expect.closeTo(Math.log(x), 3)));
  }
  expect(words.map(({ text }) => text).join("")).toBe(summary.replaceAll(" ", ""));
  expect((await summarize(model, { source })).summaryTokens).toEqual(generatedIds);
});

test.each([
  ["mbart25", UNNAMED, {}, /Set `sourceLanguage`. Its codes are: ar_AR, cs_CZ, .*, zh_CN\.$/],
  ["mbart25", { src_lang: "en_XX", tgt_lang: null }, {}, /Set `summaryLanguage`/],
  ["mbart25", {}, { sourceLanguage: "pl_PL" }, /has no language "pl_PL". Its codes are: ar_AR/],
  ["mbart50", {}, { summaryLanguage: "German" }, /has no language "German". Its codes are: af_ZA/],
  ["mbart50", { src_lang: "xx_YY" }, {}, /names "xx_YY", and has no such token. Set `sourceLanguage`/],
  [
    "mbart50",
    { tokenizer_class: "BarthezTokenizer" },
    {},
    /tokenizer_class "BarthezTokenizer", which is not supported/,
  ],
  ["mt5", {}, { summaryLanguage: "de" }, /takes no language code.*Drop `summaryLanguage`/],
])("%s with %j and the options %j is refused", async (name, settings, options, message) => {
  await expect(loadTiny(withSettings(name, settings), options)).rejects.toThrow(message);
});

test("languages that the user did not choose are named, with a warning if they differ", async () => {
  const said = async (name, options) => {
    const lines = [];
    const [onNote, onWarning] = ["note", "warning"].map((kind) => (text) => lines.push(`${kind}: ${text}`));
    await loadTiny(family(name), { ...options, onNote, onWarning });
    return lines.join();
  };
  expect(await said("mbart25")).toMatch(/^note: .* the source is in de_DE and the summary in de_DE/);
  expect(await said("mbart25", { sourceLanguage: "fr" })).toMatch(
    /^warning: .* fr_XX .* de_DE.* set `summaryLanguage`\.$/,
  );
  expect(await said("mbart25", { sourceLanguage: "fr", summaryLanguage: "en" })).toBe("");
});

test("a code in a text is only text", async () => {
  const { tokenizer } = await loadTiny(family("mbart50"), { onWarning() {} });
  expect(tokenizer.encode("fr_XX a fr_XX").map(({ id }) => tokenizer.pieces[id])).not.toContain("fr_XX");
});

test("a run records a language that is not the checkpoint's, and is resumed and analysed only in it", async () => {
  const [folder, out] = [family("mbart25"), join(scratchFolder(), "run")];
  const model = await loadTiny(folder, { sourceLanguage: "it", summaryLanguage: "de" });
  const options = { lm: folder, allDecisions: true, probe: false, methods: ["attention"], out };
  for await (const { error } of explainAll(model, [DOCUMENTS[0]], options)) expect(error).toBeUndefined();
  const { settings } = readJson(join(out, "manifest.json"));
  expect([settings.sourceLanguage, settings.summaryLanguage]).toEqual(["it_IT", undefined]);

  const logProbs = vi.spyOn(Runner.prototype, "logProbs");
  await faithfulness(out, { threads: 1, sample: 1, allDecisions: true, onWarning() {} });
  const lastIds = logProbs.mock.calls.flatMap(([passes]) => passes.map(({ input }) => input.ids.at(-1)));
  logProbs.mockRestore();
  expect([...new Set(lastIds)]).toEqual([model.tokenizer.idOf("it_IT")]);

  const args = ["summarize", tiny("documents.jsonl"), "--model", folder, "--out", join(scratchFolder(), "run")];
  expect((await sumscope([...args, "--limit", "1", "--summary-language", "it"])).status).toBe(0);
  expect((await sumscope(args)).stderr).toContain('summaryLanguage was "it_IT"');
});
