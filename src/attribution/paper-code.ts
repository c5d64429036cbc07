// The methods as Xu and Durrett's released code computes them, where that differs from the usual definitions.
import { inputGradient } from "./input-gradient.ts";
import type { Attribution, Method } from "./method.ts";
import { METHODS, type MethodName } from "./methods.ts";
import { occludeEach, occlusion } from "./occlusion.ts";

/** The released code gives no attention to ids below this: BART's special tokens and the full stop. */
const FIRST_SCORED_ID = 5;

export const RELEASED_METHODS: Record<MethodName, Method> = {
  ...METHODS,

  occlusion: {
    ...occlusion,
    contrastive: false,
    attribute(task, progress) {
      const { ids, content } = task.frame;
      const window = (position: number): number[] =>
        [-2, -1, 0, 1].map((shift) => position + shift).filter((at) => at >= content.start && at < content.end);
      return occludeEach(
        task,
        (position) => {
          const hidden = window(position);
          return { ids: ids.map((id, at) => (hidden.includes(at) ? task.model.fillerToken : id)), hidden };
        },
        (logProb) => 1 - Math.exp(logProb),
        progress,
      );
    },
  },

  attention: {
    ...METHODS.attention,
    attribute: async (task) =>
      (await METHODS.attention.attribute(task)).map(({ scores }) => ({
        scores: scores.map((score, position) => (task.frame.ids[position] < FIRST_SCORED_ID ? 0 : score)),
      })),
  },

  "input-gradient": {
    ...inputGradient,
    attribute: async (task, progress) =>
      (await inputGradient.attribute(task, progress)).map(({ scores }) => ofLossAtUnitLength(scores)),
  },

  "integrated-gradients": {
    ...METHODS["integrated-gradients"],
    async attribute({ model, frame, summary, objectives, layer, steps }, progress) {
      // The closing token ends the baseline even where the source was cut before its own.
      const closing = model.frame("").ids.slice(-1);
      const fillers = Array<number>(frame.ids.length - frame.content.start - 1).fill(model.fillerToken);
      const baseline = [...frame.ids.slice(0, frame.content.start), ...fillers, ...closing];
      // The trapezoid rule, from the first step rather than from the baseline itself.
      const path = Array.from({ length: steps }, (_, k) => ({
        at: (k + 1) / steps,
        weight: k === 0 || k === steps - 1 ? 0.5 : 1,
      }));
      const request = { ids: frame.ids, baseline, summary, objectives, layer, path };
      return (await model.gateGradients(request, progress)).map(ofLossAtUnitLength);
    },
  },
};

/** The released code differentiates the loss, so support for a token is negative. */
function ofLossAtUnitLength(scores: Float32Array): Attribution {
  const length = Math.hypot(...scores) || 1;
  return { scores: scores.map((score) => -score / length) };
}
