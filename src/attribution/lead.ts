import { contentPositions } from "../models/frame.ts";
import { type Method, NO_WORK } from "./method.ts";

/** A baseline: the earlier a token, the higher its score, from 1 down. */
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
