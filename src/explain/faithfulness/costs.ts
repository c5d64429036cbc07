import { operationsOfQueries } from "../../models/runtime/cost.ts";
import { type AttributionSettings, planAttribution, type Subject, type Target } from "../attribute.ts";
import type { Decision } from "../explanation.ts";
import { positionsBySentence } from "../preset.ts";

/** What each method took for a document's attributed decisions, in operations and in forward passes. */
export function costsOf(
  context: Omit<Subject, "summary">,
  decisions: readonly Pick<Decision, "token" | "attribution">[],
  settings: Omit<AttributionSettings, "seed"> & { twoStage: boolean },
): { method: string; operations: number; passes: number }[] {
  const { model, document } = context;
  const summary = decisions.map(({ token }) => token);
  const onePass = operationsOfQueries(model, [{ input: document.frame, summary, steps: [...summary.keys()] }]);
  const sentences = positionsBySentence(document);

  return settings.methods.map((method) => {
    const targets = decisions.flatMap(({ token, attribution }, step): Target[] => {
      const scores = attribution?.[method];
      if (!scores) return [];
      const scored = [...sentences.keys()].filter((i) => sentences[i].some((position) => scores[position] !== 0));
      return [{ objective: [{ step, token, weight: 1 }], within: settings.twoStage ? scored : undefined, result: {} }];
    });
    const [{ operations }] = planAttribution({ ...context, summary }, targets, {
      ...settings,
      methods: [method],
      seed: 0,
    });
    return { method, operations, passes: operations / onePass };
  });
}
