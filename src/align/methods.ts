import { forCaller, option, UsageError } from "../errors.ts";
import type { Model } from "../models/capabilities.ts";
import { sumOver } from "../stats/describe.ts";
import type { AlignMethod } from "./alignment.ts";
import { combined } from "./combined.ts";
import {
  type Method,
  type Rows,
  type RowsOf,
  rowWith,
  type SummarizerMethod,
  sharesByWord,
  type Task,
  typeOf,
} from "./task.ts";

const METHODS: Record<SummarizerMethod, Method> = {
  combined,
  uam,
  attention: async (task) => sharesByWord(task, await attentionFrom(task, 0)),
  // Chen and others (2020) read attention one step later, where the token is the decoder's input.
  "shifted-attention": async (task) => sharesByWord(task, await attentionFrom(task, 1)),
  "input-gradient": inputGradient,
  "string-match": stringMatch,
};

export const METHOD_NAMES = [...Object.keys(METHODS), "contextual"] as AlignMethod[];

/** The methods asked for, once it is known that the model allows them, or else all that it allows. */
export function methodsFor(model: Task["model"], asked: readonly AlignMethod[] = []): SummarizerMethod[] {
  if (asked.includes("contextual")) {
    throw new UsageError(
      "The method contextual reads an encoder. Pass one from loadEncoder in the summarizer's place.",
    );
  }
  if (asked.includes("uam") && !model.uam) {
    const base = option("base", model.name);
    const training = forCaller({ library: `trainAligner and ${base}`, cli: `"align train ${base}"` });
    throw new UsageError(`${model.name} has no UAM head. Fit one with ${training}, or use another method.`);
  }
  const allowed = (Object.keys(METHODS) as SummarizerMethod[]).filter((method) => method !== "uam" || model.uam);
  return asked.length > 0 ? [...new Set(asked as SummarizerMethod[])] : allowed;
}

export function checkEncoderMethods({ name }: Model, asked: readonly AlignMethod[] = []): void {
  const other = asked.find((method) => method !== "contextual");
  if (other) throw new UsageError(`The method ${other} reads a summarizer, and ${name} is an encoder.`);
}

export function rowsFor(task: Task): RowsOf {
  const found: Partial<Record<SummarizerMethod, Promise<Rows>>> = {};
  const rowsOf: RowsOf = (method) =>
    (found[method] ??= task.summary.length > 0 ? METHODS[method](task, rowsOf) : Promise.resolve([]));
  return rowsOf;
}

const attentions = new WeakMap<Task, Promise<Float32Array[]>>();

/** One pass serves both ways of reading attention. */
async function attentionFrom(task: Task, firstStep: number): Promise<Float32Array[]> {
  const { model, frame, summary } = task;
  const rows =
    attentions.get(task) ?? model.attention({ input: frame, summary, steps: [...summary.keys(), summary.length] });
  attentions.set(task, rows);
  return (await rows).slice(firstStep);
}

/** How much each source token's vector, times the gradient by it, moves the summary token either way. */
async function inputGradient(task: Task): Promise<Rows> {
  const { model, frame, summary } = task;
  const objectives = summary.map((token, step) => [{ step, token, weight: 1 }]);
  const request = { ids: frame.ids, summary, objectives, layer: model.layers[0], path: [{ at: 1, weight: 1 }] };
  return sharesByWord(
    task,
    (await model.gateGradients(request)).map((row) => row.map(Math.abs)),
  );
}

/**
 * The head predicts tokens, not places, so a repeated word's columns are equal and its first is picked. Dividing by the
 * longer word's tokens keeps "the" from "theory", which starts with the same one.
 */
async function uam({ model, frame, summary, rows, columns }: Task): Promise<Rows> {
  const steps = (await model.uam?.predict(frame, summary)) ?? [];
  const best = (step: Float32Array, tokens: number[]): number => tokens.reduce((most, i) => Math.max(most, step[i]), 0);
  const weight = (own: number[], tokens: number[]): number =>
    sumOver(own, (step) => best(steps[step], tokens)) / Math.max(1, own.length, tokens.length);
  return [
    ...rows.map((own) => rowWith(columns.map((tokens) => weight(own, tokens)))),
    ...steps.slice(summary.length).map((step, i) =>
      rowWith(
        columns.map((tokens) => best(step, tokens)),
        i === 0 && model.uam?.learnedNulls ? "end" : "null",
      ),
    ),
  ];
}

/** Of several source words of the same type, it takes the first after the previous link, or else the last before. */
async function stringMatch({ sourceWords, summaryWords, columns }: Task): Promise<Rows> {
  const types = sourceWords.slice(0, columns.length).map(typeOf);
  let previous = -1;
  return summaryWords.map(typeOf).map((type) => {
    const later = types.indexOf(type, previous + 1);
    const pick = later >= 0 ? later : types.lastIndexOf(type);
    if (pick >= 0) previous = pick;
    return { kind: "word", weights: types.map((each) => Number(each === type)), pick: pick >= 0 ? pick : null };
  });
}
