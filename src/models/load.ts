import { hash } from "node:crypto";
import { join } from "node:path";
import type { Checkpoint } from "../checkpoint/checkpoint.ts";
import { openRepository } from "../checkpoint/repository.ts";
import { findHeadConfig, type HeadConfig, LSTM_TYPE } from "../checkpoint/trained-model.ts";
import { loadWeights } from "../checkpoint/weights.ts";
import { option, SumscopeError, UsageError } from "../errors.ts";
import { type Observer, warn } from "../observer.ts";
import type { LanguageModel } from "./capabilities.ts";
import { familyOf, LANGUAGE_MODEL, networkOf, SUMMARIZER } from "./families/architectures.ts";
import type { Languages, Network } from "./families/network.ts";
import { type Lineage, lineageOf } from "./families/parents.ts";
import { checkPrompt, type InputOptions } from "./frame.ts";
import { isGguf } from "./gguf/locate.ts";
import { ggufLanguageModel, ggufSummarizer } from "./gguf/summarizer.ts";
import { checkCounts, ModelPool, type PoolOptions } from "./pool.ts";
import { CausalRunner } from "./runtime/causal-runner.ts";
import { bytesOf } from "./runtime/cost.ts";
import { EncoderDecoderRunner } from "./runtime/encoder-decoder-runner.ts";
import { languageModelOf } from "./runtime/language-model.ts";
import { refuseIdleLanguages } from "./runtime/languages.ts";
import type { Runner } from "./runtime/runner.ts";
import { transformerSummarizer } from "./runtime/transformer.ts";
import type { Companions, Summarizer } from "./summarizer.ts";
import { withHead } from "./uam/head.ts";
import { mergeLowRank } from "./uam/low-rank.ts";
import { lstmSummarizer } from "./uam/summarizer.ts";

export interface LoadOptions extends Observer, PoolOptions, Languages, InputOptions {}

/** Loads a summarizer from a Hub id, a folder, a GGUF file or `ollama:NAME`, as it is. */
export async function loadSummarizer(name: string, options: LoadOptions = {}): Promise<Summarizer> {
  if (options.prompt !== undefined) checkPrompt(options.prompt);
  checkCounts({ maxSourceTokens: options.maxSourceTokens });
  return loadOn(await ModelPool.open(options, !isGguf(name)), name, options);
}

async function loadOn(pool: ModelPool, name: string, options: LoadOptions): Promise<Summarizer> {
  if (isGguf(name)) {
    refuseIdleLanguages(name, undefined, options);
    const lineage = async (): Promise<Lineage> => ({ own: true });
    return ggufSummarizer(pool, name, (itself) => companionsOf(pool, name, { itself, lineage }), options);
  }
  const head = await findHeadConfig(name);
  if (head) return loadWithHead(pool, name, head, options);
  return summarizerOf(pool, name, await checkpointOf(pool, name, options), options);
}

function checkpointOf(pool: ModelPool, name: string, options: LoadOptions): Promise<Checkpoint> {
  return pool.load(name, options, {
    config: ({ model_type }) => model_type === LSTM_TYPE || familyOf(name, model_type, SUMMARIZER),
    bytes(outline) {
      const network = outline.config.model_type === LSTM_TYPE ? undefined : networkOf(outline, SUMMARIZER, options);
      refuseIdleLanguages(name, network, options);
      return network ? bytesOf(network) : 0;
    },
  });
}

async function summarizerOf(
  pool: ModelPool,
  name: string,
  checkpoint: Checkpoint,
  options: LoadOptions,
): Promise<Summarizer> {
  const network = checkpoint.config.model_type === LSTM_TYPE ? undefined : networkOf(checkpoint, SUMMARIZER, options);
  const lineage = (): Promise<Lineage> => lineageOf(checkpoint, network?.kind === "decoder-only");
  const runner = network && runnerOf(checkpoint, network, pool);
  const itself = (): LanguageModel => {
    if (runner) return languageModelOf(runner);
    throw new UsageError(
      `${name} was trained from nothing, so it has no language model. Name one with ${option("lm")}.`,
    );
  };
  const companions = companionsOf(pool, name, { itself, lineage }, network?.languages?.chosen.summaryLanguage);
  return runner
    ? transformerSummarizer(runner, companions, options)
    : lstmSummarizer(checkpoint, pool, companions, options);
}

function companionsOf(
  pool: ModelPool,
  name: string,
  own: Pick<Companions, "itself" | "lineage">,
  language?: string,
): Companions {
  async function loadLanguageModel(other: string, observer: Observer): Promise<LanguageModel> {
    if (other === name) return own.itself();
    if (isGguf(other)) return ggufLanguageModel(pool, other, observer);
    // It reads only the summary, so it is told only that one's language.
    const languages = { sourceLanguage: language, summaryLanguage: language };
    const checkpoint = await pool.load(other, observer, {
      config: ({ model_type }) => familyOf(other, model_type, LANGUAGE_MODEL),
      bytes: (outline) => bytesOf(networkOf(outline, LANGUAGE_MODEL, languages)),
    });
    return languageModelOf(runnerOf(checkpoint, networkOf(checkpoint, LANGUAGE_MODEL, languages), pool));
  }
  return {
    ...own,
    languageModel: (other, observer) => pool.share(`language model ${other}`, () => loadLanguageModel(other, observer)),
    summarizer: (other, observer) => pool.share(`summarizer ${other}`, () => loadOn(pool, other, observer)),
  };
}

function runnerOf(checkpoint: Checkpoint, network: Network, pool: ModelPool): Runner {
  return network.kind === "decoder-only"
    ? new CausalRunner(checkpoint, network, pool)
    : new EncoderDecoderRunner(checkpoint, network, pool);
}

/** The folder of a head that `trainAligner` fitted, which names the summarizer under it. */
async function loadWithHead(
  pool: ModelPool,
  name: string,
  head: HeadConfig,
  options: LoadOptions,
): Promise<Summarizer> {
  const weights = await loadWeights(await openRepository(name, options), options);
  const baseName = head.base.name.startsWith(".") ? join(name, head.base.name) : head.base.name;
  const settings = {
    ...options,
    prompt: options.prompt ?? head.base.prompt,
    sourceLanguage: options.sourceLanguage ?? head.base.sourceLanguage,
    summaryLanguage: options.summaryLanguage ?? head.base.summaryLanguage,
  };
  const base = await checkpointOf(pool, baseName, settings).catch((error: unknown) => {
    if (!(error instanceof SumscopeError) || error instanceof UsageError) throw error;
    throw new SumscopeError(`${name} is a head on ${baseName}, as its config.json says. ${error.message}`);
  });
  if (base.revision !== head.base.revision) {
    warn(options, `${name} was fitted on revision ${head.base.revision} of ${baseName}, not on ${base.revision}.`);
  }
  // A decoder that was trained with the head is an adapter on the base, and another model than it.
  const tuned = head.joint && {
    ...base,
    weights: await mergeLowRank(base.weights, weights, head.joint.rank, name, options),
    adapted: base.adapted ?? { ...base, location: baseName },
  };
  const model = await summarizerOf(pool, tuned ? name : baseName, tuned ?? base, settings);
  const revision = `${base.revision}+head-${weights.fingerprint()}`;
  // The base's path is left out, since a run may go on after its model has moved.
  const config = JSON.stringify([base.configDigest, { ...head, base: { ...head.base, name: "" } }]);
  const configDigest = hash("sha256", config).slice(0, 8);
  return { ...withHead(model, weights, pool.engine, tuned !== undefined), name, revision, configDigest };
}
