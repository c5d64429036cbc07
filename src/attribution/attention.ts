import type { CanAttend } from "../models/capabilities.ts";
import { addScaled } from "../tensor/array.ts";
import { type Method, NO_WORK, rowsOf } from "./method.ts";

/** The last layer's attention to the input, averaged over heads, and over the steps of a span. */
export const attention: Method<CanAttend> = {
  contrastive: false,
  work: ({ objectives }) => ({ ...NO_WORK, summaryRows: Math.max(...objectives.map(rowsOf)) }),
  async attribute({ model, frame, summary, objectives }) {
    const rows = await model.attention({ input: frame, summary, steps: objectives.flat().map(({ step }) => step) });
    return objectives.map((terms) => {
      const scores = new Float32Array(frame.ids.length);
      for (const row of rows.splice(0, terms.length)) addScaled(scores, row, 1 / terms.length);
      return { scores };
    });
  },
};
