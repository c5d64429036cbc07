// Methods that never ask the model, for the others to beat.
import { contentPositions } from "../models/frame.ts";
import { type Method, NO_WORK } from "./method.ts";

/** The earlier a token, the higher its score, from 1 down. */
export const lead: Method<unknown> = {
  contrastive: false,
  work: () => NO_WORK,
  async attribute({ frame, objectives }) {
    const scores = new Float32Array(frame.ids.length);
    contentPositions(frame).forEach((position, rank, all) => {
      scores[position] = 1 - rank / all.length;
    });
    return objectives.map(() => ({ scores }));
  },
};

/** Fresh uniform scores for each objective. */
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
