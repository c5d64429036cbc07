import type { Cited } from "../../explain/citation/citations.ts";
import { cite, planCitations, sentencesToCite } from "../../explain/citation/cite.ts";
import type { AblatedSummary } from "../../explain/probing.ts";
import type { Summary } from "../../explain/summary.ts";
import { announce } from "../../models/estimate.ts";
import { operationsOfQueries } from "../../models/runtime/cost.ts";
import type { Observer } from "../../observer.ts";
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
