import type { MethodSettings } from "../../attribution/method.ts";
import type { MethodName } from "../../attribution/methods.ts";
import { operationsOfQueries } from "../../models/runtime/cost.ts";
import { sum } from "../../stats/describe.ts";
import { narrowed } from "../attribute.ts";
import type { Decision } from "../explanation.ts";
import { positionsBySentence } from "../preset.ts";
import type { AblatedSummary } from "../probing.ts";

/** What each method took for a document's attributed decisions, in operations and in forward passes. */
export function costsOf(
  context: Pick<AblatedSummary, "model" | "preset" | "document">,
  decisions: readonly Pick<Decision, "token" | "attribution">[],
  settings: MethodSettings & { methods: readonly MethodName[]; twoStage: boolean },
): { method: string; operations: number; passes: number }[] {
  const { model, preset, document } = context;
  const summary = decisions.map(({ token }) => token);
  const onePass = operationsOfQueries(model, [{ input: document.frame, summary, steps: [...summary.keys()] }]);
  const sentences = positionsBySentence(document);

  return settings.methods.map((method) => {
    const groups = new Map<string, { within?: number[]; steps: number[] }>();
    for (const [step, { attribution }] of decisions.entries()) {
      const scores = attribution?.[method];
      if (!scores) continue;
      const scored = [...sentences.keys()].filter((i) => sentences[i].some((position) => scores[position] !== 0));
      const within = settings.twoStage ? scored : undefined;
      groups.set(`${within}`, { within, steps: [...(groups.get(`${within}`)?.steps ?? []), step] });
    }
    const counts = [...groups.values()].map(({ within, steps }) => {
      const { frame } = narrowed(context, within);
      const objectives = steps.map((step) => [{ step, token: summary[step], weight: 1 }]);
      const work = preset.methods[method].work({ ...settings, frame, objectives });
      return model.operationsOf({ ...work, sourceLength: frame.ids.length });
    });
    return { method, operations: sum(counts), passes: sum(counts) / onePass };
  });
}
