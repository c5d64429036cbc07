// The options that `score` and `fit` share.
import { MULTI_REFERENCE, PROFILE_NAMES, SENTENCE_RULES } from "../../quality/rouge/settings.ts";
import { FRAMING, MACHINE } from "../common-options.ts";
import { FACT_OPTIONS } from "../cover/fact-texts.ts";
import { CHECKER } from "../ground/options.ts";
import { choice, group, model, text, toggle, whole } from "../options.ts";

/** Their defaults depend on the profile, and are those of `rougeSettings`. */
export const ROUGE = group("ROUGE", {
  profile: choice(
    "whose numbers to give; the first, the default, also reads any script and tidies the texts",
    PROFILE_NAMES,
  ),
  stem: { ...toggle("stem words (default: for sumscope and rouge155)"), negation: "do not stem" },
  exceptions: { ...toggle("stem without WordNet's irregular forms, as broken ROUGE-1.5.5 installs do"), default: true },
  removeStopwords: toggle("drop the words on ROUGE-1.5.5's stop list"),
  maxWords: whole("cut summaries and references to n words", 0),
  maxBytes: whole("cut summaries and references to n bytes", 0),
  multiReference: choice("pool the references or keep the best one", MULTI_REFERENCE),
  sentences: choice(
    "split one-line paragraphs (the default), only at line breaks (for a named tool), within all lines, or at <n> and its like",
    SENTENCE_RULES,
  ),
  dropReasoning: { ...toggle("leave out <think> blocks (default: for sumscope)"), negation: "score them too" },
});

/** None has a default, since one that no metric uses is refused. */
export const MODEL_METRICS = group("Metrics that need a model", {
  ...CHECKER,
  ...FACT_OPTIONS,
  encoder: model("BERTScore's model (default: bert-score's for the language; roberta-large for en)"),
  encoderLayer: whole("the layer that BERTScore compares (default: bert-score's)", 0),
  lang: text("the language, which chooses BERTScore's model and baseline (default: en)", "<code>"),
  idf: toggle("weigh BERTScore's tokens by their rarity among the references of the whole input"),
  rescale: toggle("rescale BERTScore, so that unrelated sentences score about 0"),
});

export const MODEL_FEATURES = {
  ...group("Summarizer", {
    model: model("for the features that read one, or in place of a predictor's own (default: none)"),
    lm: model("a pre-trained language model, for the shares of all four modes"),
  }),
  ...FRAMING,
  ...MACHINE,
};
