// What a command that works record by record gives to a run, or to a worker.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Summarizer } from "../../models/summarizer.ts";
import { type Observer, warn } from "../../observer.ts";
import type { InputRecord } from "../../records/record.ts";
import type { Recipe } from "../../runs/queue-connection.ts";
import type { RecordJob, RecordTask, RunTerms } from "../../runs/run-records.ts";

/** Is called at the first usable record, so that a wrong input is reported before a model loads. */
export type Load = () => Promise<Summarizer>;

/** Every record that can be read, whatever the shard or the limit. */
export type WholeInput = () => AsyncGenerator<InputRecord>;

export interface BatchTask<Result extends object> extends RecordTask<Result> {
  /** Whether `start` is to be given the whole input. A worker's is not. */
  readsTwice?: boolean;
  start(terms?: RunTerms, wholeInput?: WholeInput): RecordJob<Result> | Promise<RecordJob<Result>>;
  /** For work so quick that counting the records first would show: progress then follows the bytes read. */
  quick?: boolean;
  /** The field that plain text fills, if not the source. */
  textField?: string;
  /** How a worker sets up the same task. */
  recipe?: Recipe;
}

/** The same observer, naming a record in all that it is told. */
export function labelled(observer: Observer, label: string): Observer {
  const { onNote, onProgress, signal } = observer;
  return {
    signal,
    onNote: onNote && ((message) => onNote(`${label}: ${message}`)),
    onWarning: (message) => warn(observer, `${label}: ${message}`),
    onProgress: onProgress && ((task, share) => onProgress(`${label}: ${task}`, share)),
  };
}

/** A worker may start in another folder, so it gets the whole path of a model on disk. */
export function recipeOf(command: string, options: object): Recipe {
  const whole = Object.entries(options).map(([key, value]) =>
    ["model", "lm", "otherModel", "checker", "encoder"].includes(key) && typeof value === "string"
      ? [key, wholePath(value)]
      : [key, value],
  );
  return { command, options: Object.fromEntries(whole) };
}

/** A name on the Hub stays as it is. */
export const wholePath = (model: string): string => (existsSync(model) ? resolve(model) : model);
