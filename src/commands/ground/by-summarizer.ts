// Risks from how likely a summarizer finds each word, with its source and without.

import { option, UsageError } from "../../errors.ts";
import { isForChecker } from "../../grounding/by-checker/heads.ts";
import { evidenceFor } from "../../grounding/evidence.ts";
import { factsOf } from "../../grounding/facts.ts";
import { ALL_ANALYSES } from "../../grounding/findings.ts";
import { roundedRisk } from "../../grounding/grounding.ts";
import { reasonsFor } from "../../grounding/reasons.ts";
import { givenWords, summaryRisk, wordRisks } from "../../grounding/risk.ts";
import { overridden } from "../../models/runtime/generation-settings.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { warn } from "../../observer.ts";
import { describeRun, digestOf } from "../../runs/manifest.ts";
import { inputSettingsOf } from "../models.ts";
import { settingsOf } from "../options.ts";
import { writeSummary } from "../summarize/summarize.ts";
import { checkCoefficients, coefficientsFor, mismatchNote, mismatchOf } from "./coefficients.ts";
import type { Grounder } from "./grounder.ts";
import { prepareModelScorer } from "./model-scorer.ts";
import { type GroundOptions, OPTIONS } from "./options.ts";

export async function summarizerGrounder(model: Summarizer, options: GroundOptions): Promise<Grounder> {
  const coefficients = options.coefficients ? checkCoefficients(options.coefficients) : await coefficientsFor(model);
  const { intercept, weights, model: fitted } = coefficients;
  if (isForChecker(coefficients)) {
    throw new UsageError(`These coefficients are for the checker ${fitted.name}, and ${model.name} is a summarizer.`);
  }
  const lm = fitted.lm === undefined ? undefined : (options.lm ?? fitted.lm);
  const notes = mismatchNote(mismatchOf(fitted, model, lm));
  for (const caveat of notes) warn(options, caveat);
  if (options.lm !== undefined && lm === undefined)
    warn(options, `These coefficients use no language model, so ${option("lm")} has no effect.`);
  const scorer = await prepareModelScorer(model, { lm, ...ALL_ANALYSES }, options);

  const [generate, generation] = [options.generate ?? false, overridden(model.generation, options)];
  const own = settingsOf(OPTIONS, { ...options, coefficients: digestOf([intercept, weights]), generate });
  const settings = { ...inputSettingsOf(model), ...own, generation };
  return {
    description: { ...describeRun("ground", scorer.models, settings), notes },
    generate,
    // Scoring warns of a cut source again.
    summarize: (record, observer) => writeSummary(model, record, { ...observer, ...generation, onWarning() {} }),
    async groundSummary(source, summary, observer) {
      const scored = await scorer.score(source, summary, observer);
      const facts = await factsOf(scored);
      const risks = wordRisks(coefficients, facts);
      const [evidence, reasons] = [evidenceFor(scored.source, facts), reasonsFor(facts, risks)];
      const words = givenWords(summary, scored.summary).map(({ became, ...word }) => ({
        ...word,
        risk: roundedRisk(risks[became]),
        evidence: evidence[became],
        reason: reasons[became],
      }));
      return { source, summary, risk: roundedRisk(summaryRisk(facts, risks)), truncated: scored.truncated, words };
    },
  };
}
