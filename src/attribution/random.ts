import { contentPositions } from "../models/frame.ts";
import { type Method, NO_WORK } from "./method.ts";

/** A baseline: fresh uniform scores for each objective. */
export const random: Method<unknown> = {
  contrastive: false,
  work: () => NO_WORK,
  attribute: async ({ frame, objectives, random }) =>
    objectives.map(() => {
      const scores = new Float32Array(frame.ids.length);
      for (const position of contentPositions(frame)) scores[position] = 1 - random();
      return { scores };
    }),
};
