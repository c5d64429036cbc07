// Features of a whole summary, from what the models found.

import { type Mode, modeOf, THRESHOLDS } from "../scoring/modes.ts";
import { groupBy, mean } from "../stats/describe.ts";
import { spanAt } from "../text/span.ts";
import { factsOf, type ScoredSummary } from "./facts.ts";
import { ALL_ANALYSES, type Analyses } from "./findings.ts";
import type { ScoredToken } from "./likelihoods.ts";
import { type RiskWeights, summaryRisk, wordRisks } from "./risk.ts";
import { SOURCE_FEATURES } from "./source-features.ts";

/** The aligner's probability from which a word counts as linked. */
const LINKED = 0.5;

interface Subject extends ScoredSummary {
  tokens: ScoredToken[];
  risk: { mean: number; highest: number };
}

interface Feature {
  needs: Partial<Analyses> & { lm?: true; risk?: true };
  of(subject: Subject): number;
}

const overTokens = (needs: Feature["needs"], value: (token: ScoredToken) => number | boolean | undefined): Feature => ({
  needs,
  of: ({ tokens }) => mean(tokens.map((token) => Number(value(token)))),
});

/** With no language model, the summarizer without its source stands in for one, and only LM and CT can occur. */
function modeShare(mode: Mode, needs?: Feature["needs"]): Feature {
  return overTokens({ ablation: true, ...needs }, ({ empty, lm = empty }) => {
    return modeOf({ empty: Number(empty?.distance), lm: Number(lm?.distance) }) === mode;
  });
}

const probed = ({ findings: { probes = [] } }: Subject): number[] => probes.map(({ logProb }) => logProb);

const FEATURES: Record<string, Feature> = {
  "model.likelihood": overTokens({}, ({ full }) => full.logProb),
  "model.worstSentence": {
    needs: {},
    of({ summary, tokens }) {
      const sentences = groupBy(tokens, ({ start }) => spanAt(summary.sentences, start));
      return Math.min(...[...sentences.values()].map((own) => mean(own.map(({ full }) => full.logProb))));
    },
  },
  "model.entropy": overTokens({}, ({ full }) => full.entropy),
  "model.likelihoodWithoutSource": overTokens({ ablation: true }, ({ empty }) => empty?.logProb),
  "model.likelihoodOfLm": overTokens({ lm: true }, ({ lm }) => lm?.logProb),
  "model.modeLM": modeShare("LM"),
  "model.modeCT": modeShare("CT"),
  "model.modePT": modeShare("PT", { lm: true }),
  "model.modeFT": modeShare("FT", { lm: true }),
  "model.probeLikelihood": { needs: { probes: true }, of: (subject) => mean(probed(subject)) },
  "model.probeCoverage": {
    needs: { probes: true },
    of: (subject) => mean(probed(subject).map((logProb) => Number(Math.exp(logProb) >= THRESHOLDS.enough))),
  },
  "model.alignmentCoverage": {
    needs: { links: true },
    of: ({ findings }) => mean((findings.links ?? []).map(({ aligned }) => Number(aligned.weight >= LINKED))),
  },
  "model.risk": { needs: { ...ALL_ANALYSES, risk: true }, of: ({ risk }) => risk.highest },
  "model.meanRisk": { needs: { ...ALL_ANALYSES, risk: true }, of: ({ risk }) => risk.mean },
};

const namesWhere = (holds: (needs: Feature["needs"]) => unknown): string[] =>
  Object.keys(FEATURES).filter((name) => holds(FEATURES[name].needs));

/** One pass with the source gives these. */
export const LIKELIHOOD_FEATURES = namesWhere((needs) => Object.keys(needs).length === 0);
export const MODEL_FEATURES = namesWhere(({ lm }) => !lm);
export const LM_FEATURES = namesWhere(({ lm }) => lm);
/** All that need the source. */
export const MEASURED_FEATURES = [...SOURCE_FEATURES, ...MODEL_FEATURES, ...LM_FEATURES];

export const isMeasured = (name: string): boolean => MEASURED_FEATURES.includes(name);
export const needsModel = (name: string): boolean => Object.hasOwn(FEATURES, name);

/** What must be asked of the models for some features. Names of other kinds of feature are passed over. */
export function needsOf(names: readonly string[]): Analyses & { lm: boolean; risk: boolean } {
  const any = (need: keyof Feature["needs"]): boolean =>
    names.filter(needsModel).some((name) => FEATURES[name].needs[need]);
  return { ablation: any("ablation"), probes: any("probes"), links: any("links"), lm: any("lm"), risk: any("risk") };
}

/** Without `lm`, a language model that was asked on behalf of other features is ignored. */
export async function modelFeatures(
  scored: ScoredSummary,
  names: readonly string[],
  { lm, risk }: { lm?: string; risk?: RiskWeights },
): Promise<Record<string, number>> {
  const tokens = scored.findings.tokens.map((token) => (lm === undefined ? { ...token, lm: undefined } : token));
  const words = risk && needsOf(names).risk ? await factsOf(scored) : [];
  const risks = risk ? wordRisks(risk, words) : [];
  const subject = { ...scored, tokens, risk: { mean: mean(risks), highest: summaryRisk(words, risks) } };
  return Object.fromEntries(names.map((name) => [name, FEATURES[name].of(subject)]));
}
