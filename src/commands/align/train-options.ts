import { z } from "zod";
import type { Plan } from "../../align/training.ts";
import { option, UsageError } from "../../errors.ts";
import type { Languages } from "../../models/families/network.ts";
import type { Observer } from "../../observer.ts";
import type { InputRecord } from "../../records/record.ts";
import type { Precision } from "../../tensor/devices.ts";
import { checkOptions } from "../run/check-options.ts";

export interface TrainAlignerOptions extends Observer, Languages {
  /** The model's folder. If it holds an earlier run on the same data, that run goes on. */
  out: string;
  /** Records to pick the best weights by, and to stop early on. */
  valid?: readonly InputRecord[];
  /** A Hub id or folder: fit UAM's head on this summarizer, which stays frozen unless `joint` is set. */
  base?: string;
  /** Trains the top of the base's decoder with the head, and with real null steps. For encoder-decoders. */
  joint?: boolean;
  /** With `joint`: how many of the decoder's layers are trained. By default 2. */
  topLayers?: number;
  /** With `joint`: the rank of the update to each of their matrices. By default 16. */
  rank?: number;
  /** The base's prompt, if not its own. */
  prompt?: string;
  /** False trains the baseline, without the second head or null steps. */
  uam?: boolean;
  /** Sets the defaults of the options from here to `seed`. By default "small". */
  size?: "small" | "paper";
  width?: number;
  vocabulary?: number;
  dropout?: number;
  maxSourceTokens?: number;
  batchSize?: number;
  learningRate?: number;
  epochs?: number;
  /** Validations without a new best, after which training stops. */
  patience?: number;
  seed?: number;
  /** Pause after this long. */
  minutes?: number;
  /** Pause when this aborts. */
  signal?: AbortSignal;
  /** Of the base model. */
  precision?: Precision;
  /** By default, one for each core. */
  threads?: number;
}

/** The paper's values are recalled rather than confirmed: see docs/align.md. */
export const SIZES = {
  small: { width: 128, layers: 1, vocabulary: 2000, dropout: 0.1, batchSize: 32, learningRate: 0.002, epochs: 10 },
  paper: { width: 400, layers: 2, vocabulary: 5131, dropout: 0.3, batchSize: 256, learningRate: 0.001, epochs: 15 },
};

const HEAD = { batchSize: 32, learningRate: 0.01, epochs: 5 };
export const JOINT = { topLayers: 2, rank: 16, batchSize: 8, learningRate: 0.003, epochs: 1 };

const whole = (least: number, most: number) => z.int().min(least).max(most).optional();
const Options = z.object({
  out: z.string().min(1),
  size: z.enum(["small", "paper"]).optional(),
  width: whole(1, 2048),
  // The 256 bytes and three special tokens come first.
  vocabulary: whole(259, 100_000),
  dropout: z.number().min(0).lt(1).optional(),
  joint: z.boolean().optional(),
  topLayers: whole(1, 1024),
  rank: whole(1, 1024),
  maxSourceTokens: whole(2, 4096),
  batchSize: whole(1, 4096),
  learningRate: z.number().positive().optional(),
  epochs: whole(1, 1e6),
  patience: whole(1, 1e6),
  seed: z.int().nonnegative().optional(),
  minutes: z.number().positive().optional(),
  threads: whole(1, 4096),
});

export function checkTrainOptions(options: TrainAlignerOptions): void {
  checkOptions(Options, options);
  const given = (...keys: (keyof TrainAlignerOptions)[]) =>
    keys.find((key) => options[key] !== undefined && options[key] !== false);
  const unused = options.joint ? undefined : given("topLayers", "rank");
  if (unused) throw new UsageError(`${option(unused)} is for training with ${option("joint", true)}.`);
  if (options.base === undefined) {
    const stray = given("joint", "prompt", "precision", "sourceLanguage", "summaryLanguage");
    if (stray) throw new UsageError(`${option(stray)} is for the model that ${option("base")} names.`);
    return;
  }
  if (options.uam === false)
    throw new UsageError(`With ${option("base")} and ${option("uam", false)} there is nothing to train. Drop one.`);
  const idle = given("size", "width", "vocabulary", "dropout");
  if (idle) throw new UsageError(`${option(idle)} shapes a new LSTM, so it cannot go with ${option("base")}.`);
}

export function planOf(options: TrainAlignerOptions): Plan {
  const defaults = options.base === undefined ? SIZES[options.size ?? "small"] : options.joint ? JOINT : HEAD;
  const { batchSize = defaults.batchSize, learningRate = defaults.learningRate, epochs = defaults.epochs } = options;
  return { batchSize, learningRate, epochs, patience: options.patience ?? 3, seed: options.seed ?? 0 };
}
