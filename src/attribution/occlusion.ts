import type { CanFrame, CanScore } from "../models/capabilities.ts";
import { contentPositions, type ModelInput } from "../models/frame.ts";
import type { Progress } from "../observer.ts";
import { type Attribution, type Method, objectiveValues, rowsOf, type Task } from "./method.ts";

/** How much an objective falls when one source token is taken away. */
export const occlusion: Method<CanFrame & CanScore> = {
  contrastive: true,
  work({ frame, objectives }) {
    const passes = frame.content.end - frame.content.start;
    return {
      sourceRows: passes * frame.ids.length,
      repeatedRows: (passes * (frame.content.start + frame.content.end)) / 2,
      summaryRows: passes * Math.max(...objectives.map(rowsOf)),
      scoredRows: passes * objectives.flat().length,
    };
  },
  async attribute(task, progress) {
    const { model, frame, occlude } = task;
    const [whole] = await objectiveValues(task, [frame]);
    const without = (position: number): ModelInput =>
      occlude === "hide"
        ? { ids: frame.ids, hidden: [position] }
        : { ids: frame.ids.with(position, model.fillerToken) };
    return occludeEach(task, without, (value, objective) => whole[objective] - value, progress);
  },
};

/** Scores each source position from the objectives' values under one perturbed input. */
export async function occludeEach(
  task: Task<CanScore>,
  perturb: (position: number) => ModelInput,
  score: (value: number, objective: number) => number,
  progress?: Progress,
): Promise<Attribution[]> {
  const positions = contentPositions(task.frame);
  const values = await objectiveValues(task, positions.map(perturb), progress);
  return task.objectives.map((_, objective) => {
    const scores = new Float32Array(task.frame.ids.length);
    for (const [i, position] of positions.entries()) scores[position] = score(values[i][objective], objective);
    return { scores };
  });
}
