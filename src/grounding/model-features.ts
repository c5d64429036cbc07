// Features of a whole summary, from what the models found.
import { type ModelFeature, needsModel } from "../quality/measured-features.ts";
import { type Mode, modeOf, THRESHOLDS } from "../scoring/modes.ts";
import { groupBy, mean } from "../stats/describe.ts";
import { spanAt } from "../text/span.ts";
import { factsOf, type ScoredSummary } from "./facts.ts";
import { ALL_ANALYSES, type Analyses } from "./findings.ts";
import type { ScoredToken } from "./likelihoods.ts";
import { type RiskWeights, summaryRisk, wordRisks } from "./risk.ts";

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

const probed = ({ findings }: Subject): number[] =>
  (findings.probes ?? []).flatMap(({ tokens }) => tokens.map(({ logProb }) => logProb));

const FEATURES: Record<ModelFeature, Feature> = {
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

/** What must be asked of the models for some features. Names of other kinds of feature are passed over. */
export function needsOf(names: readonly string[]): Analyses & { lm: boolean; risk: boolean } {
  const any = (need: keyof Feature["needs"]): boolean =>
    names.filter(needsModel).some((name) => FEATURES[name].needs[need]);
  return { ablation: any("ablation"), probes: any("probes"), links: any("links"), lm: any("lm"), risk: any("risk") };
}

/** Without `lm`, a language model that was asked on behalf of other features is ignored. */
export async function modelFeatures(
  scored: ScoredSummary,
  names: readonly ModelFeature[],
  { lm, risk }: { lm?: string; risk?: RiskWeights },
): Promise<Record<string, number>> {
  const tokens = scored.findings.tokens.map((token) => (lm === undefined ? { ...token, lm: undefined } : token));
  const words = risk && needsOf(names).risk ? await factsOf(scored) : [];
  const risks = risk ? wordRisks(risk, words) : [];
  const subject = { ...scored, tokens, risk: { mean: mean(risks), highest: summaryRisk(words, risks) } };
  return Object.fromEntries(names.map((name) => [name, FEATURES[name].of(subject)]));
}
