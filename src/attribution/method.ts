import type {
  CanAttend,
  CanDifferentiate,
  CanFrame,
  CanScore,
  Layer,
  Objective,
  Work,
} from "../models/capabilities.ts";
import type { Frame, ModelInput } from "../models/frame.ts";
import type { Progress } from "../observer.ts";
import type { Random } from "../stats/random.ts";

export interface MethodSettings {
  layer: Layer;
  /** Points on the path of integrated gradients. */
  steps: number;
  /** Whether occlusion hides a token from attention, or puts the filler token in its place. */
  occlude: "hide" | "replace";
}

/** What the methods need between them. */
export type Attributable = CanFrame & CanScore & CanAttend & CanDifferentiate;

/** Some objectives of one summary, to be attributed to one input. */
export interface Task<Needs = Attributable> extends MethodSettings {
  model: Needs;
  frame: Frame;
  summary: readonly number[];
  objectives: readonly Objective[];
  random: Random;
}

export interface Attribution {
  /** One for each token of the input. */
  scores: Float32Array;
  /** For a method whose scores should add up to a known total: that total, and how far from it they are. */
  completeness?: { total: number; gap: number };
}

/** A way of scoring source tokens for summary tokens. */
export interface Method<Needs = Attributable> {
  /** Whether its scores depend on which token is asked about, as a contrast between two tokens needs. */
  contrastive: boolean;
  needsGradients?: boolean;
  /** One attribution for each objective. */
  attribute(task: Task<Needs>, progress?: Progress): Promise<Attribution[]>;
  /** What that would take once the input has been encoded. */
  work(task: Pick<Task, "frame" | "objectives" | keyof MethodSettings>): Omit<Work, "sourceLength">;
}

export const NO_WORK = { sourceRows: 0, summaryRows: 0, scoredRows: 0 };

/** The decoder rows that an objective can see. */
export function rowsOf(objective: Objective): number {
  return Math.max(...objective.map(({ step }) => step)) + 1;
}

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
