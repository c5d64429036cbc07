import type { Plan } from "../../align/training.ts";
import { option, UsageError } from "../../errors.ts";
import type { Observer } from "../../observer.ts";
import type { InputRecord } from "../../records/record.ts";
import { FRAMING, LANGUAGES, MACHINE } from "../common-options.ts";
import { checkOptions, choice, type Given, group, model, number, text, toggle, whole } from "../options.ts";

/** The paper's values are recalled rather than confirmed: see docs/align.md. */
export const SIZES = {
  small: { width: 128, layers: 1, vocabulary: 2000, dropout: 0.1, batchSize: 32, learningRate: 0.002, epochs: 10 },
  paper: { width: 400, layers: 2, vocabulary: 5131, dropout: 0.3, batchSize: 256, learningRate: 0.001, epochs: 15 },
};

const HEAD = { batchSize: 32, learningRate: 0.01, epochs: 5 };
export const JOINT = { topLayers: 2, rank: 16, batchSize: 8, learningRate: 0.003, epochs: 1 };

const bySize = (key: keyof typeof SIZES.small): string => `default: ${SIZES.small[key]}; paper: ${SIZES.paper[key]}`;
const byKind = (key: keyof typeof HEAD): string => `(${bySize(key)}; on a base: ${HEAD[key]}; joint: ${JOINT[key]})`;
const isPositive = (value: number): boolean => value > 0;

export const OPTIONS = {
  out: { ...text("the model's folder; the same command resumes a run that is there", "<folder>"), required: true },
  maxSourceTokens: whole("cut sources here (default: 256, or the base's limit)", 2, 4096),
  ...group("A new LSTM", {
    uam: { ...toggle("train the baseline, without the second head or null steps"), default: true },
    size: choice("the first, and default, suits a laptop", ["small", "paper"]),
    width: whole(`of the LSTM (${bySize("width")})`, 1, 2048),
    // The 256 bytes and three special tokens come first.
    vocabulary: whole(`BPE pieces (${bySize("vocabulary")})`, 259, 100_000),
    dropout: number(`(${bySize("dropout")})`, "from 0 to below 1", (value) => value >= 0 && value < 1),
  }),
  ...group("A head on a pre-trained summarizer", {
    base: model("a Hub id or a folder; it stays frozen, unless the training is joint"),
    joint: toggle("train the top of its decoder with the head, and with real null steps"),
    topLayers: whole(`decoder layers that joint training trains (default: ${JOINT.topLayers})`, 1, 1024),
    rank: whole(`of the update to each of their matrices (default: ${JOINT.rank})`, 1, 1024),
    prompt: FRAMING.prompt,
    ...LANGUAGES,
    precision: MACHINE.precision,
  }),
  ...group("Training", {
    epochs: whole(byKind("epochs"), 1, 1e6),
    minutes: number("save and pause after this long", "above 0", isPositive),
    patience: whole("stop after n validations without a new best (default: 3)", 1, 1e6),
    batchSize: whole(byKind("batchSize"), 1, 4096),
    learningRate: number(byKind("learningRate"), "above 0", isPositive),
    seed: whole("(default: 0)", 0),
    threads: MACHINE.threads,
  }),
};

/** Training pauses when `signal` aborts. */
export interface TrainAlignerOptions extends Given<typeof OPTIONS>, Observer {
  out: string;
  /** Records to pick the best weights by, and to stop early on. */
  valid?: readonly InputRecord[];
}

export function checkTrainOptions(options: TrainAlignerOptions): void {
  checkOptions(OPTIONS, options);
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
