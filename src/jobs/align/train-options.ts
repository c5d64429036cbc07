import { z } from "zod";
import type { Plan } from "../../align/training.ts";
import { option, UsageError } from "../../errors.ts";
import type { Observer } from "../../observer.ts";
import type { InputRecord } from "../../records/record.ts";
import type { Precision } from "../../tensor/devices.ts";
import { checkOptions } from "../run/check-options.ts";

export interface TrainAlignerOptions extends Observer {
  /** The model's folder. If it holds an earlier run on the same data, that run goes on. */
  out: string;
  /** Records to pick the best weights by, and to stop early on. */
  valid?: readonly InputRecord[];
  /** A Hub id or folder: fit only UAM's head, on this frozen summarizer. */
  base?: string;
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

/** The paper's values are recalled rather than confirmed: see docs/uam.md. */
export const SIZES = {
  small: { width: 128, layers: 1, vocabulary: 2000, dropout: 0.1, batchSize: 32, learningRate: 0.002, epochs: 10 },
  paper: { width: 400, layers: 2, vocabulary: 5131, dropout: 0.3, batchSize: 256, learningRate: 0.001, epochs: 15 },
};

const HEAD = { batchSize: 32, learningRate: 0.01, epochs: 5 };

const whole = (least: number, most: number) => z.int().min(least).max(most).optional();
const Options = z.object({
  out: z.string().min(1),
  size: z.enum(["small", "paper"]).optional(),
  width: whole(1, 2048),
  // The 256 bytes and three special tokens come first.
  vocabulary: whole(259, 100_000),
  dropout: z.number().min(0).lt(1).optional(),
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
  if (options.base === undefined) {
    const stray = (["prompt", "precision"] as const).find((key) => options[key] !== undefined);
    if (stray) throw new UsageError(`${option(stray)} is for the model that ${option("base")} names.`);
    return;
  }
  if (options.uam === false)
    throw new UsageError(`With ${option("base")} and ${option("uam", false)} there is nothing to train. Drop one.`);
  const idle = (["size", "width", "vocabulary", "dropout"] as const).find((key) => options[key] !== undefined);
  if (idle) throw new UsageError(`${option(idle)} shapes a new LSTM, so it cannot go with ${option("base")}.`);
}

export function planOf(options: TrainAlignerOptions): Plan {
  const defaults = options.base === undefined ? SIZES[options.size ?? "small"] : HEAD;
  const { batchSize = defaults.batchSize, learningRate = defaults.learningRate, epochs = defaults.epochs } = options;
  return { batchSize, learningRate, epochs, patience: options.patience ?? 3, seed: options.seed ?? 0 };
}
