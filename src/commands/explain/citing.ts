import { type Cited, citationsOf } from "../../explain/citation/citations.ts";
import { cite, planCitations, sentencesToCite } from "../../explain/citation/cite.ts";
import type { AblatedSummary } from "../../explain/probing.ts";
import type { Summary } from "../../explain/summary.ts";
import { operationsOfQueries } from "../../models/runtime/cost.ts";
import type { Observer } from "../../observer.ts";
import type { InputRecord } from "../../records/record.ts";
import { announce } from "../run/estimate.ts";
import type { ExplainSettings } from "./options.ts";

export async function citeIfAsked(
  ablated: AblatedSummary,
  summary: Summary,
  { citeMethod, citeAblations: ablations, seed }: ExplainSettings,
  observer: Observer,
): Promise<Cited> {
  if (!citeMethod || !ablations) return {};
  const plan = planCitations(ablated, citeMethod, { ablations, seed });
  await announce(ablated.model, "Citing", operationsOfQueries(ablated.model, [...plan.passes.values()]), observer);
  return { citations: await cite(ablated, plan, sentencesToCite(summary), observer) };
}

/** An earlier explanation's citations may be of another summary or model, and go. The user's own are kept. */
export function displacedCitations(record: InputRecord, { citeMethod }: ExplainSettings): Cited {
  if (citationsOf(record)) return { citations: undefined };
  return citeMethod && record.citations !== undefined ? { givenCitations: record.citations } : {};
}
