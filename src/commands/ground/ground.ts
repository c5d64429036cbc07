import { type Checker, isChecker } from "../../entailment/checker.ts";
import type { CheckedSummary, Grounding } from "../../grounding/grounding.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { inOffsets } from "../../records/offsets.ts";
import { type Joined, sourceOf, type Texts, toRecord, withJoinedTexts } from "../../records/record.ts";
import { summaryRule } from "../run/whose-summary.ts";
import { type CheckOptions, checkerGrounder } from "./by-checker.ts";
import { summarizerGrounder } from "./by-summarizer.ts";
import { type GroundOptions, groundRecord } from "./grounder.ts";

/** Gives each claim of a record's summary a verdict and its evidence, and each word a risk of being unsupported. */
export function ground<Fields extends { source: Texts; summary?: Texts }>(
  checker: Checker,
  record: Fields,
  options?: CheckOptions,
): Promise<Omit<Fields, keyof CheckedSummary> & Joined<Fields> & CheckedSummary>;
/** Gives each word of a record's summary a risk of being unsupported. Without a summary, the model writes one. */
export function ground<Fields extends { source: Texts; summary?: Texts }>(
  model: Summarizer,
  record: Fields,
  options?: GroundOptions,
): Promise<Omit<Fields, keyof Grounding> & Joined<Fields> & Grounding>;
export async function ground(
  model: Checker | Summarizer,
  record: { source: Texts; summary?: Texts },
  options: CheckOptions = {},
): Promise<object> {
  return inOffsets(record, options, async (given) => {
    const input = toRecord(given);
    sourceOf(input);
    summaryRule(options)(input);
    const grounder = await (isChecker(model) ? checkerGrounder(model, options) : summarizerGrounder(model, options));
    try {
      return { ...withJoinedTexts(given), ...(await groundRecord(grounder, input, options)) };
    } finally {
      await grounder.dispose?.();
    }
  });
}
