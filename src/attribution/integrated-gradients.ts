import type { CanDifferentiate, CanFrame, CanScore, PathPoint } from "../models/capabilities.ts";
import { contentPositions, withContent } from "../models/frame.ts";
import { gradientWork } from "./input-gradient.ts";
import { type Method, objectiveValues } from "./method.ts";

/**
 * The gradient, integrated from a source of filler tokens to the real one (Sundararajan and others 2017).
 * An exact integral's scores would add up to the objective's rise between the two.
 */
export const integratedGradients: Method<CanFrame & CanScore & CanDifferentiate> = {
  contrastive: true,
  needsGradients: true,
  work(task) {
    const work = gradientWork(task, task.steps);
    return { ...work, sourceRows: work.sourceRows + task.frame.ids.length };
  },
  async attribute(task, progress) {
    const { model, frame, summary, objectives, layer, steps } = task;
    const fillers = contentPositions(frame).map(() => model.fillerToken);
    const baseline = withContent(frame, fillers);
    // One at a time, so that the model keeps each encoding for the gradients.
    const [[atInput], [atBaseline]] = [await objectiveValues(task, [frame]), await objectiveValues(task, [baseline])];
    const request = { ids: frame.ids, baseline: baseline.ids, summary, objectives, layer, path: gaussLegendre(steps) };
    return (await model.gateGradients(request, progress)).map((scores, i) => {
      const total = atInput[i] - atBaseline[i];
      return { scores, completeness: { total, gap: scores.reduce((sum, score) => sum + score, 0) - total } };
    });
  },
};

/** The Gauss-Legendre rule on [0, 1]. Its points are the roots of a Legendre polynomial, found by Newton's method. */
function gaussLegendre(count: number): PathPoint[] {
  return Array.from({ length: count }, (_, i) => {
    let x = Math.cos((Math.PI * (i + 0.75)) / (count + 0.5));
    for (let round = 0; round < 8; round++) x -= legendre(count, x).value / legendre(count, x).slope;
    return { at: (1 - x) / 2, weight: 1 / ((1 - x * x) * legendre(count, x).slope ** 2) };
  });
}

function legendre(degree: number, x: number): { value: number; slope: number } {
  let [lower, value] = [1, x];
  for (let n = 2; n <= degree; n++) [lower, value] = [value, ((2 * n - 1) * x * value - (n - 1) * lower) / n];
  return { value, slope: (degree * (x * value - lower)) / (x * x - 1) };
}
