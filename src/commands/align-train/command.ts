import { createHash } from "node:crypto";
import type { Losses, Position, TrainingHistory } from "../../align/history.ts";
import type { Pair } from "../../align/learner.ts";
import { checkModelFolder, resumeTraining } from "../../align/model-folder.ts";
import { Optimizer } from "../../align/optimizer.ts";
import { freshState, runTraining, type Session, sumOf } from "../../align/training.ts";
import { option, SumscopeError, UsageError } from "../../errors.ts";
import { loadSummarizer } from "../../models/load.ts";
import { type Observer, warn } from "../../observer.ts";
import { mapRecords } from "../../records/all-records.ts";
import { findReferences, type InputRecord, sourceOf, toRecord } from "../../records/record.ts";
import { duration } from "../../stats/decimals.ts";
import { Engine } from "../../tensor/engine.ts";
import { note, print } from "../../terminal/output.ts";
import { wholeCommand } from "../command.ts";
import { INPUT } from "../common-options.ts";
import { text, toggle } from "../options.ts";
import { readWholeInput, refreshReport } from "../output.ts";
import { checkTrainOptions, OPTIONS, planOf, type TrainAlignerOptions } from "./options.ts";
import { headSetup, lstmSetup, type TextPair, type TrainingSetup } from "./setups.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

const OUTCOMES: Record<TrainingHistory["status"], string> = {
  finished: "Finished.",
  "stopped early": "Stopped early, as the validation loss no longer fell.",
  paused: "Paused. The same command resumes.",
};

export const command = wholeCommand({
  about: "train a headline generator with UAM's head, or fit the head on a summarizer; needs no gold links",
  arguments: { "[train]": 'records with a "source" and a "reference"; "-" or nothing for stdin' },
  options: {
    valid: text("records to pick the best weights by, and to stop early on", "<file>"),
    json: toggle("print the training history as one line"),
    ...OPTIONS,
    ...INPUT,
  },
  async run({ valid: validFile, ...options }, input = "-") {
    const { out, ...reading } = options;
    checkTrainOptions(options);
    if (input === "-" && validFile === "-")
      throw new UsageError("Only one input can be stdin. Name a file for the other.");
    checkModelFolder(out);
    const valid = validFile === undefined ? undefined : await readWholeInput(validFile, { fields: options.fields });
    const records = await readWholeInput(input, reading);

    const stop = new AbortController();
    function pause(): void {
      // A second signal then ends the process at once.
      for (const signal of STOP_SIGNALS) process.off(signal, pause);
      note("Saving, then stopping.");
      process.exitCode = 130;
      stop.abort();
    }
    for (const signal of STOP_SIGNALS) process.on(signal, pause);
    const history = await trainAligner(records, { ...options, valid, signal: stop.signal });
    const outcome = `${OUTCOMES[history.status]} ${out} holds the model of step ${history.savedStep}.`;
    await print(options.json ? JSON.stringify(history) : outcome);
    await refreshReport(out);
  },
});

/**
 * Trains UAM on records with a `source` and a `reference`, and writes a model folder for `loadSummarizer`.
 * It needs no gold alignment.
 */
export async function trainAligner(
  records: readonly InputRecord[],
  options: TrainAlignerOptions,
): Promise<TrainingHistory> {
  const deadline = performance.now() + 60_000 * (options.minutes ?? Infinity);
  checkTrainOptions(options);
  checkModelFolder(options.out);
  const [texts, validTexts] = [records, options.valid ?? []].map((each) => mapRecords(each, textPairOf));
  const plan = planOf(options);
  const base = options.base === undefined ? undefined : await loadSummarizer(options.base, options);
  // On the base's engine, a loss can run its weights at the precision that was asked for.
  const engine = base?.parts?.engine ?? new Engine({ threads: options.threads });
  try {
    const setup = base ? headSetup(base, String(options.base), options) : lstmSetup(texts, options);
    const train = usablePairs(setup, texts, "training", options);
    const valid = options.valid ? usablePairs(setup, validTexts, "validation", options) : [];
    const { learner, files } = setup;
    const identity = {
      ...setup.identity,
      "batch size": plan.batchSize,
      seed: plan.seed,
      "training data": fingerprintOf(train),
      "validation data": fingerprintOf(valid),
    };
    const folder = { path: options.out, identity, files };
    const optimizer = new Optimizer(engine, learner);
    const state = resumeTraining(folder, freshState(optimizer, plan));
    if (state.position.step > 0) options.onNote?.(`Resuming after step ${state.position.step}.`);

    const session: Session = {
      learner,
      optimizer,
      plan,
      folder,
      state,
      train,
      valid,
      shouldPause: () => options.signal?.aborted === true || performance.now() >= deadline,
      onStep: progressReporter(state.position, deadline, options),
      onValidation: ({ epoch, train, valid = {} }) =>
        options.onNote?.(`Epoch ${epoch.toFixed(2)}: loss ${formatLosses(train)}, validation ${formatLosses(valid)}.`),
    };
    return await runTraining(session);
  } finally {
    await engine.dispose();
    await base?.dispose();
  }
}

function textPairOf(given: InputRecord): TextPair {
  const record = toRecord(given);
  const target = findReferences(record)?.[0] ?? record.summary;
  if (record.source === undefined) sourceOf(record);
  if (target === undefined) {
    throw new SumscopeError('The record has no "reference" or "summary". Put the text to learn in "reference".');
  }
  return { source: record.source ?? "", target };
}

function usablePairs(setup: TrainingSetup, texts: readonly TextPair[], kind: string, observer: Observer): Pair[] {
  const filled = texts.filter(({ source, target }) => source.trim() && target.trim());
  const encoded = filled.map(setup.encode);
  // The null steps that pad the target and its end to the source's length cannot be fewer than none.
  const pairs = encoded.filter(({ source, target }) => target.length < source.length);
  const tell = (count: number, what: string): void => {
    if (count > 0) warn(observer, `${count} of ${texts.length} ${kind} pairs ${what}.`);
  };
  tell(texts.length - filled.length, "were skipped, as a text is empty");
  const tooLong = encoded.length - pairs.length;
  tell(tooLong, "were skipped, as the target is too long: UAM needs fewer tokens than the source");
  tell(pairs.filter(({ cut }) => cut).length, `had their source cut. ${option("maxSourceTokens")} raises the limit`);
  if (pairs.length > 0) return pairs;
  throw new SumscopeError(`There is no usable ${kind} pair. Give sources with references that are shorter than them.`);
}

function fingerprintOf(pairs: readonly Pair[]): string {
  const hash = createHash("sha256");
  for (const { source, target } of pairs) hash.update(`${source};${target};`);
  return pairs.length > 0 ? `${pairs.length} pairs #${hash.digest("hex").slice(0, 8)}` : "none";
}

function progressReporter({ step, pairs }: Position, deadline: number, { onProgress }: Observer): Session["onStep"] {
  const started = performance.now();
  return (now, steps) => {
    const seconds = (performance.now() - started) / 1000;
    const toEnd = (seconds * (steps - now.step)) / (now.step - step);
    const toPause = Math.max(0, deadline - performance.now()) / 1000;
    const loss = (sumOf(now.recent.losses) / now.recent.pairs).toFixed(2);
    const left = `${duration(Math.min(toEnd, toPause))} ${toPause < toEnd ? "to the pause" : "left"}`;
    onProgress?.(`loss ${loss}, ${Math.round((now.pairs - pairs) / seconds)} pairs/s, ${left}`, now.step / steps);
  };
}

function formatLosses({ target, source }: Losses): string {
  const parts = [target?.toFixed(2), source !== undefined && `${source.toFixed(3)} (UAM)`];
  return parts.filter(Boolean).join(" + ");
}
