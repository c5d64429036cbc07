// The folder that training writes. One file holds all that resuming needs, and the others are made from it.

import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { replaceFile } from "../checkpoint/partial-file.ts";
import { readFloatFile, writeFloatFile } from "../checkpoint/safetensors.ts";
import { MODEL_FORMAT } from "../checkpoint/trained-model.ts";
import { damaged } from "../checkpoint/weight-file.ts";
import { option, SumscopeError } from "../errors.ts";
import { Position, type TrainingHistory } from "./history.ts";
import type { Weights } from "./learner.ts";
import { type OptimizerState, prefixed } from "./optimizer.ts";

const STATE_FILE = "training.safetensors";

const Saved = z.object({
  formatVersion: z.literal(MODEL_FORMAT),
  identity: z.record(z.string(), z.unknown()),
  position: Position,
});

export interface TrainingState extends OptimizerState {
  /** The weights at `position.best`. */
  best?: Weights;
  position: Position;
}

/** What must be the same for a run to go on, by names that the user would know. */
export type Identity = Record<string, string | number | boolean>;

export interface ModelFolder {
  path: string;
  identity: Identity;
  /** config.json and the like, by name. */
  files: Record<string, object>;
}

/** Refuses a folder that holds anything but a training run, so that other work is never overwritten. */
export function checkModelFolder(path: string): void {
  if (!existsSync(path) || existsSync(join(path, STATE_FILE))) return;
  if (statSync(path).isDirectory() && readdirSync(path).every((name) => name.endsWith(".incomplete"))) return;
  throw new SumscopeError(
    `${path} is not empty, and has no ${STATE_FILE} to resume. Name a new folder for ${option("out")}.`,
  );
}

/** `weights` are the ones to use: the best by validation, or else the latest. */
export function saveTraining(
  { path, identity, files }: ModelFolder,
  { position, ...parts }: TrainingState,
  weights: Weights,
  history: TrainingHistory,
): void {
  writeFloatFile(join(path, STATE_FILE), {
    arrays: Object.assign({}, ...Object.entries(parts).map(([part, arrays]) => prefixed(part, arrays))),
    metadata: { training: JSON.stringify({ formatVersion: MODEL_FORMAT, identity, position }) },
  });
  writeFloatFile(join(path, "model.safetensors"), { arrays: weights, metadata: {} });
  for (const [name, value] of Object.entries({ ...files, "history.json": history })) {
    replaceFile(join(path, name), [JSON.stringify(value, null, name === "config.json" ? 2 : 0), "\n"]);
  }
}

/** The saved state, if there is one. Otherwise `fresh`, which gives the parameters that it must have. */
export function resumeTraining({ path, identity }: ModelFolder, fresh: TrainingState): TrainingState {
  const file = join(path, STATE_FILE);
  if (!existsSync(file)) return fresh;
  const { arrays, metadata } = readFloatFile(file);
  const { identity: earlier, position } = parseSaved(file, metadata.training);
  const changed = Object.keys({ ...identity, ...earlier }).find((key) => identity[key] !== earlier[key]);
  if (changed !== undefined) {
    throw new SumscopeError(
      `${path} holds a run that differs in its ${changed} (${earlier[changed] ?? "none"}, now ` +
        `${identity[changed] ?? "none"}). Repeat its command to resume it, or name a new folder for ${option("out")}.`,
    );
  }
  const part = (prefix: string): Weights =>
    Object.fromEntries(
      Object.entries(fresh.weights).map(([name, { shape }]) => {
        const array = arrays[`${prefix}/${name}`];
        if (String(array?.shape) !== String(shape)) throw damaged(file, `it lacks ${prefix}/${name}`);
        return [name, array];
      }),
    );
  const [weights, mean, square] = ["weights", "mean", "square"].map(part);
  return { weights, mean, square, position, ...(position.best && { best: part("best") }) };
}

function parseSaved(file: string, json: string | undefined): z.infer<typeof Saved> {
  try {
    return Saved.parse(JSON.parse(json ?? ""));
  } catch {
    throw new SumscopeError(`${file} cannot be resumed: it is damaged, or from a newer Sumscope.`);
  }
}
