import type { Observer } from "../observer.ts";
import { duration } from "../stats/decimals.ts";
import type { CanEstimate } from "./capabilities.ts";

/** The share of a bare matrix product's rate that whole passes reach. */
const EFFICIENCY = 0.65;
const WORTH_SAYING_SECONDS = 20;
/** Less than this is quick on any machine, which is then not measured. */
const TRIVIAL_OPERATIONS = 1e11;

/** Says how long some work will take, if that is long. */
export async function announce(
  model: CanEstimate,
  work: string,
  operations: number,
  { onNote }: Observer,
): Promise<void> {
  if (!onNote || operations < TRIVIAL_OPERATIONS) return;
  const seconds = await secondsFor(model, operations);
  if (seconds >= WORTH_SAYING_SECONDS) onNote(`${work} will take about ${duration(seconds)}.`);
}

export async function secondsFor(model: CanEstimate, operations: number): Promise<number> {
  return operations / (EFFICIENCY * (await model.peakRate()));
}
