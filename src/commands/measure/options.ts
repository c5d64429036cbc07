// The options that `score` and `fit` share.
import { basename } from "node:path";
import { UsageError } from "../../errors.ts";
import type { Predictor } from "../../quality/predictors/predictor.ts";
import { MULTI_REFERENCE, PROFILE_NAMES, SENTENCE_RULES } from "../../quality/rouge/settings.ts";
import { FRAMING, MACHINE } from "../common-options.ts";
import { FACT_OPTIONS } from "../cover/fact-texts.ts";
import { CHECKER } from "../ground/options.ts";
import { choice, group, list, model, orNone, repeated, text, toggle, unchecked, whole } from "../options.ts";

export const OWN_METRICS = {
  metricColumns: { ...repeated("rank and test by a column of your own", "<name>"), flag: "--metric-column" },
  lowerIsBetter: repeated("a column in which less is better, as in a risk", "<name>"),
  higherIsBetter: repeated("a column in which more is better, though it is called risk", "<name>"),
};

export const SCORING = {
  metrics: orNone(
    list("rouge1 to rouge9, rougeL, rougeLsum, rougeW, rougeS4, rougeSU4, bleu, chrf, bertscore, support, coverage"),
  ),
  ...OWN_METRICS,
  features: toggle("add the content, Nouveau and linguistic features, and with a summarizer those of the source"),
  nouveau: toggle("add Nouveau-ROUGE, which needs priorReferences"),
  predictors: {
    ...unchecked<Record<string, Predictor>>("add a predicted human score; repeatable", "<name-or-file>"),
    flag: "--predictor",
    parse: (typed: string, earlier: string[] = []) => [...earlier, typed],
    open: loadPredictors,
  },
};

async function loadPredictors(sources: string[]): Promise<Record<string, Predictor>> {
  // Imported only when needed: its schema library alone would add a tenth of a second to every start.
  const { loadPredictor } = await import("./predictor-files.ts");
  const predictors = new Map<string, Predictor>();
  for (const source of sources) {
    const name = basename(source, ".json");
    if (predictors.has(name)) throw new UsageError(`Two predictors are named "${name}". Rename one of the files.`);
    predictors.set(name, await loadPredictor(source));
  }
  return Object.fromEntries(predictors);
}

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
