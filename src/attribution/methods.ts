import { attention } from "./attention.ts";
import { lead, random } from "./baselines.ts";
import { inputGradient } from "./input-gradient.ts";
import { integratedGradients } from "./integrated-gradients.ts";
import type { Method } from "./method.ts";
import { occlusion } from "./occlusion.ts";

export const METHODS = {
  random,
  lead,
  occlusion,
  attention,
  "input-gradient": inputGradient,
  "integrated-gradients": integratedGradients,
} satisfies Record<string, Method>;

export type MethodName = keyof typeof METHODS;

/** Whether a method looks inside the model, which one that gives only distributions does not allow. */
export const looksInside = (name: string): boolean =>
  name === "attention" || Boolean(METHODS[name as MethodName]?.needsGradients);
