// One summary through `ground`, `cover` and `score`, as far as its record allows.
import { type Coverage, lengthOf } from "../../coverage/coverage.ts";
import type { CheckedSummary } from "../../grounding/grounding.ts";
import { labelled, type Observer } from "../../observer.ts";
import { coverageAndDensity } from "../../quality/extractive.ts";
import { rougeSignature } from "../../quality/rouge/settings.ts";
import { type InputRecord, sourceOf, summaryOf } from "../../records/record.ts";
import { describeRun } from "../../runs/manifest.ts";
import type { Job } from "../../runs/task.ts";
import { wordParts } from "../../text/stems.ts";
import { createCoverer, describeCovering } from "../cover/cover.ts";
import { type FACT_OPTIONS, factTextsOf } from "../cover/fact-texts.ts";
import { checkerGrounder, checkerOfCoefficients } from "../ground/grounder.ts";
import type { COEFFICIENTS } from "../ground/options.ts";
import type { Scores } from "../measure/scorer.ts";
import type { Models } from "../models.ts";
import type { Given } from "../options.ts";
import { createScorer } from "../score/score.ts";
import { hasReferences } from "./sheet.ts";

/** What `review` adds to a record. An empty summary has a risk of 1, and no claims. */
export interface Reviewed extends Partial<CheckedSummary>, Partial<Coverage> {
  risk: number;
  /** In words. */
  length: number;
  /** The share of the summary's words that the source has too. */
  copying: number;
  /** ROUGE, if there are references. */
  scores?: Scores;
}

export async function startReviewing(
  options: Given<typeof COEFFICIENTS & typeof FACT_OPTIONS> & Observer,
  models: Models,
): Promise<Job<Reviewed>> {
  const checker = await models.checker(checkerOfCoefficients(options));
  const { description, groundSummary } = await checkerGrounder(checker, options, models);
  const cover = createCoverer(checker, options);
  const scorer = createScorer({ metrics: ["rouge1", "rouge2"], onWarning: options.onWarning });
  const { settings: covering } = describeCovering(checker, options);
  const settings = { ...description.settings, ...covering, rouge: rougeSignature(scorer.settings) };

  return {
    description: { ...description, ...describeRun("review", description.models ?? {}, settings) },
    async work(record: InputRecord, label) {
      const [source, summary, observer] = [sourceOf(record), summaryOf(record), labelled(options, label)];
      const length = lengthOf(summary);
      // Facts cut from the source say little beyond the length, so they are used only if asked for.
      const hasFacts = options.factsFrom !== undefined || factTextsOf(record, options).factsFrom !== "source";
      return {
        // To fail an empty summary, or to call it supported, would reward a system for writing nothing.
        ...(length > 0 ? await groundSummary(source, summary, observer) : { risk: 1 }),
        ...(hasFacts && (await cover(record, observer))),
        ...(hasReferences(record) && { scores: scorer.score(record, label).scores }),
        length,
        copying: Number(coverageAndDensity(wordParts(summary), wordParts(source)).coverage.toFixed(4)),
      };
    },
  };
}
