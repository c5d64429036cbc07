import type { CanDifferentiate } from "../models/capabilities.ts";
import { type Method, rowsOf } from "./method.ts";

/** Each token's vector at the layer, times the objective's gradient by it. */
export const inputGradient: Method<CanDifferentiate> = {
  contrastive: true,
  needsGradients: true,
  work: (task) => gradientWork(task, 1),
  async attribute({ model, frame, summary, objectives, layer }, progress) {
    const request = { ids: frame.ids, summary, objectives, layer, path: [{ at: 1, weight: 1 }] };
    return (await model.gateGradients(request, progress)).map((scores) => ({ scores }));
  },
};

/** At each point, one forward pass, and a backward pass for each objective. */
export function gradientWork(
  { frame, objectives, layer }: Parameters<Method["work"]>[0],
  points: number,
): ReturnType<Method["work"]> {
  const rows = objectives.map(rowsOf);
  return {
    sourceRows: layer === "embeddings" ? points * (1 + objectives.length) * frame.ids.length : 0,
    summaryRows: points * rows.reduce((sum, each) => sum + each, Math.max(...rows)),
    scoredRows: points * 2 * objectives.flat().length,
  };
}
