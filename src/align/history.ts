// How far a training run has come, as its folder keeps it.
import { z } from "zod";

const count = z.int().nonnegative();

/** Means over pairs. A baseline has no `source` loss, and a head on a frozen model no `target` loss. */
const Losses = z.object({
  /** Cross-entropy, summed over a pair's steps. */
  target: z.number().optional(),
  /** UAM's squared distance from the source's bag of tokens, divided by C. */
  source: z.number().optional(),
});

const HistoryPoint = z.object({
  /** Updates so far. */
  step: count,
  /** Pairs seen so far, repeats included. */
  pairs: count,
  /** Passes over the data so far, with a fraction. */
  epoch: z.number(),
  learningRate: z.number(),
  /** Since the point before. */
  train: Losses,
  /** At the points where the validation pairs were scored. */
  valid: Losses.optional(),
});

export const Position = z.object({
  step: count,
  pairs: count,
  /** Sums since the last of `points`. */
  recent: z.object({ pairs: count, losses: Losses }),
  /** The lowest validation loss so far, and how many validations have followed it. */
  best: z.object({ step: count, loss: z.number(), since: count }).optional(),
  points: z.array(HistoryPoint),
});

export type Losses = z.infer<typeof Losses>;
export type HistoryPoint = z.infer<typeof HistoryPoint>;
export type Position = z.infer<typeof Position>;

/** `history.json` in a model's folder. */
export interface TrainingHistory {
  formatVersion: 1;
  /** Only a paused run can be resumed as it is. */
  status: "paused" | "finished" | "stopped early";
  /** The step whose weights are in `model.safetensors`. */
  savedStep: number;
  points: HistoryPoint[];
}
