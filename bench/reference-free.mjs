// The judged summaries with every feature that needs no reference, from the cached findings.
import { LIKELIHOOD_FEATURES, modelFeatures } from "../dist/grounding/model-features.js";
import { SOURCE_FEATURES, sourceFeatures } from "../dist/grounding/source-features.js";
import { loadCoefficients } from "../dist/index.js";
import { createFeaturizer } from "../dist/quality/features.js";
import { LINGUISTIC_FEATURES } from "../dist/quality/linguistic.js";
import { rougeSettings } from "../dist/quality/rouge/settings.js";
import { BART, examined, T5 } from "./findings.mjs";

export const ASPECTS = ["coherence", "consistency", "fluency", "relevance"];

const WITHOUT_MODEL = { linguistic: LINGUISTIC_FEATURES, source: SOURCE_FEATURES };

/** Each model's features, by group. */
export const GROUPS = {
  [T5]: {
    ...WITHOUT_MODEL,
    likelihood: LIKELIHOOD_FEATURES,
    ablation: ["model.likelihoodWithoutSource", "model.modeLM", "model.modeCT"],
    probes: ["model.probeLikelihood", "model.probeCoverage"],
    alignment: ["model.alignmentCoverage"],
    risk: ["model.risk", "model.meanRisk"],
  },
  [BART]: { ...WITHOUT_MODEL, likelihood: LIKELIHOOD_FEATURES },
};

/** The risk's coefficients were fitted on XSum, which shares no article with these sets. */
export async function riskWeights(name) {
  if (!GROUPS[name].risk) return undefined;
  const { intercept, weights } = await loadCoefficients("t5-small");
  return { intercept, weights };
}

/** A map from each record to its features. */
export async function measured(data, name, set) {
  const names = Object.values(GROUPS[name])
    .flat()
    .filter((feature) => feature.startsWith("model."));
  const risk = await riskWeights(name);
  const featurize = createFeaturizer(rougeSettings({ profile: "rouge155", sentences: "auto" }));
  const rows = new Map();
  for (const each of await examined(data, name, set)) {
    rows.set(each.record, {
      ...featurize(each.record.summary),
      ...sourceFeatures(each.source, each.summary),
      ...(await modelFeatures(each, names, { risk })),
    });
  }
  return rows;
}
