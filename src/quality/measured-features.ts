// The names of the features that need the source. grounding/ works them out, and they arrive here as plain numbers.

export const SOURCE_FEATURES = [
  "source.coverage",
  "source.density",
  "source.oneSentence",
  "source.centrality",
  "source.openingCentrality",
  "source.prominence",
  "source.continuity",
  "source.repetition",
] as const;

/** One pass with the source gives these. */
export const LIKELIHOOD_FEATURES = ["model.likelihood", "model.worstSentence", "model.entropy"] as const;

export const MODEL_FEATURES = [
  ...LIKELIHOOD_FEATURES,
  "model.likelihoodWithoutSource",
  "model.modeLM",
  "model.modeCT",
  "model.probeLikelihood",
  "model.probeCoverage",
  "model.alignmentCoverage",
  "model.risk",
  "model.meanRisk",
] as const;

/** These need a language model too. */
export const LM_FEATURES = ["model.likelihoodOfLm", "model.modePT", "model.modeFT"] as const;

export type SourceFeature = (typeof SOURCE_FEATURES)[number];
export type ModelFeature = (typeof MODEL_FEATURES | typeof LM_FEATURES)[number];

export const MEASURED_FEATURES: readonly string[] = [...SOURCE_FEATURES, ...MODEL_FEATURES, ...LM_FEATURES];

export const isMeasured = (name: string): name is SourceFeature | ModelFeature => MEASURED_FEATURES.includes(name);

export const needsModel = (name: string): name is ModelFeature => isMeasured(name) && name.startsWith("model.");
