import { join } from "node:path";
import { type Checkpoint, loadCheckpoint } from "../checkpoint/checkpoint.ts";
import { openRepository } from "../checkpoint/repository.ts";
import { findHeadConfig, type HeadConfig, LSTM_TYPE } from "../checkpoint/trained-model.ts";
import { loadWeights } from "../checkpoint/weights.ts";
import { option, SumscopeError, UsageError } from "../errors.ts";
import { type Observer, warn } from "../observer.ts";
import { DEVICE_NAMES, type Device } from "../tensor/devices.ts";
import { Engine } from "../tensor/engine.ts";
import { architectureFor, type Role } from "./families/architectures.ts";
import type { Network } from "./families/network.ts";
import { type Lineage, lineageOf } from "./families/parents.ts";
import { checkPrompt } from "./frame.ts";
import { CausalRunner } from "./runtime/causal-runner.ts";
import { bytesOf } from "./runtime/cost.ts";
import { EncoderDecoderRunner } from "./runtime/encoder-decoder-runner.ts";
import { type LanguageModel, languageModelOf } from "./runtime/language-model.ts";
import { Room } from "./runtime/memory-budget.ts";
import type { Machine, Runner } from "./runtime/runner.ts";
import { transformerSummarizer } from "./runtime/transformer.ts";
import type { Summarizer } from "./summarizer.ts";
import { withHead } from "./uam/head.ts";
import { lstmSummarizer } from "./uam/summarizer.ts";

const DEFAULT_MEMORY = 1e9;

export interface LoadOptions extends Observer {
  /** A template that holds `{source}`. By default, the checkpoint's own task prefix, or a request for a summary. */
  prompt?: string;
  /** The longest input, prompt and special tokens included. By default the model's limit, or 512 if it has none. */
  maxSourceTokens?: number;
  /** Where the model runs. By default the CPU, which is never used in place of a device that is missing. */
  device?: Device;
  /** By default, one for each core. */
  threads?: number;
  /** Bytes that a batch of work may take beyond the weights. By default 1 GB. */
  memory?: number;
}

/** Other models, loaded once for a summarizer and freed with it. */
export interface Companions {
  lineage(): Promise<Lineage>;
  languageModel(name: string, observer: Observer): Promise<LanguageModel>;
  /** The summarizer's own weights, with no source and no prompt. */
  itself(): LanguageModel;
  summarizer(name: string, observer: Observer): Promise<Summarizer>;
}

/** Loads a summarizer from a Hub id or a folder, as it is. */
export async function loadSummarizer(name: string, options: LoadOptions = {}): Promise<Summarizer> {
  if (options.prompt !== undefined) checkPrompt(options.prompt);
  for (const key of ["maxSourceTokens", "threads", "memory"] as const) {
    const value = options[key] ?? 1;
    if (!Number.isInteger(value) || value < 1) throw new UsageError(`${key} must be a whole number, 1 or more.`);
  }
  const { device = "cpu", memory = DEFAULT_MEMORY } = options;
  if (!DEVICE_NAMES.includes(device)) throw new UsageError(`device must be one of: ${DEVICE_NAMES.join(", ")}.`);
  const engine = new Engine(options);
  if (device !== "cpu") await engine.checkDevice();
  return loadOn({ engine, memory, room: new Room() }, name, options);
}

async function loadOn(machine: Machine, name: string, options: LoadOptions): Promise<Summarizer> {
  const head = await findHeadConfig(name);
  return head ? loadWithHead(machine, name, head, options) : loadWhole(machine, name, options);
}

async function loadWhole(machine: Machine, name: string, options: LoadOptions): Promise<Summarizer> {
  const checkpoint = await loadCheckpoint(name, options, {
    config: ({ model_type }) => model_type === LSTM_TYPE || architectureFor(name, model_type, "summarizer"),
    outline: (outline) => outline.config.model_type === LSTM_TYPE || reserve(machine, name, outline, "summarizer"),
  });
  const runner = checkpoint.config.model_type === LSTM_TYPE ? undefined : runnerOf(machine, checkpoint, "summarizer");
  const companions: Companions = {
    lineage: () => lineageOf(checkpoint),
    itself() {
      if (runner) return languageModelOf(runner);
      throw new UsageError(
        `${name} was trained from nothing, so it has no language model. Name one with ${option("lm")}.`,
      );
    },
    languageModel: onceEach(async (other, observer) => {
      if (other === name) return companions.itself();
      const loaded = await loadCheckpoint(other, observer, {
        config: ({ model_type }) => architectureFor(other, model_type, "language model"),
        outline: (outline) => reserve(machine, other, outline, "language model"),
      }).catch((error: unknown) => {
        machine.room.release(other);
        throw error;
      });
      return languageModelOf(runnerOf(machine, loaded, "language model"));
    }),
    summarizer: onceEach((other, observer) => loadOn(machine, other, observer)),
  };
  return runner
    ? transformerSummarizer(runner, companions, options)
    : lstmSummarizer(checkpoint, machine.engine, companions, options);
}

function networkOf(checkpoint: Checkpoint, role: Role): Network {
  return architectureFor(checkpoint.name, checkpoint.config.model_type, role).build(checkpoint);
}

function reserve({ room }: Machine, name: string, outline: Checkpoint, role: Role): void {
  room.reserveModel(name, bytesOf(networkOf(outline, role)));
}

function runnerOf(machine: Machine, checkpoint: Checkpoint, role: Role): Runner {
  const network = networkOf(checkpoint, role);
  return network.kind === "decoder-only"
    ? new CausalRunner(checkpoint, network, machine)
    : new EncoderDecoderRunner(checkpoint, network, machine);
}

/** The folder of a head that `trainAligner` fitted, which names the summarizer under it. */
async function loadWithHead(
  machine: Machine,
  name: string,
  head: HeadConfig,
  options: LoadOptions,
): Promise<Summarizer> {
  const weights = await loadWeights(await openRepository(name, options), options);
  const baseName = head.base.name.startsWith(".") ? join(name, head.base.name) : head.base.name;
  const base = await loadWhole(machine, baseName, { ...options, prompt: options.prompt ?? head.base.prompt }).catch(
    (error: unknown) => {
      if (!(error instanceof SumscopeError) || error instanceof UsageError) throw error;
      throw new SumscopeError(`${name} is a head on ${baseName}, as its config.json says. ${error.message}`);
    },
  );
  if (base.revision !== head.base.revision) {
    warn(options, `${name} was fitted on revision ${head.base.revision} of ${baseName}, not on ${base.revision}.`);
  }
  const revision = `${base.revision}+head-${weights.fingerprint().slice(0, 16)}`;
  return { ...withHead(base, weights, machine.engine), name, revision };
}

/** Remembers what was loaded by name. A failure is forgotten, so that it can be tried again. */
function onceEach<T>(load: (name: string, observer: Observer) => Promise<T>): typeof load {
  const loaded = new Map<string, Promise<T>>();
  return (name, observer) => {
    const model = loaded.get(name) ?? load(name, observer);
    loaded.set(name, model);
    model.catch(() => loaded.delete(name));
    return model;
  };
}
