import type { CanScore } from "../models/capabilities.ts";
import type { ModelInput } from "../models/frame.ts";
import type { Progress } from "../observer.ts";
import type { Task } from "./method.ts";

/** Every objective's value under each input. One teacher-forced pass over an input scores them all. */
export async function objectiveValues(
  { model, summary, objectives }: Task<CanScore>,
  inputs: readonly ModelInput[],
  progress?: Progress,
): Promise<number[][]> {
  const terms = objectives.flat();
  const [steps, tokens] = [terms.map(({ step }) => step), terms.map(({ token }) => token)];
  const queries = inputs.map((input) => ({ input, summary, steps, tokens }));
  return (await model.logProbs(queries, progress)).map((logProbs) => {
    let next = 0;
    return objectives.map((objective) => objective.reduce((sum, { weight }) => sum + weight * logProbs[next++], 0));
  });
}
