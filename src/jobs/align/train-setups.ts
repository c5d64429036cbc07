// The two things that `align train` can train: a new LSTM summarizer, or a head on a frozen one.

import { existsSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import { headLearner } from "../../align/head-learner.ts";
import type { Learner, Pair } from "../../align/learner.ts";
import { lstmLearner } from "../../align/lstm-learner.ts";
import type { Identity } from "../../align/model-folder.ts";
import { learnVocabulary } from "../../checkpoint/learn-vocabulary.ts";
import {
  HEAD_TYPE,
  type HeadConfig,
  LSTM_TYPE,
  type LstmConfig,
  MODEL_FORMAT,
} from "../../checkpoint/trained-model.ts";
import { option, UsageError } from "../../errors.ts";
import { loadSummarizer } from "../../models/load.ts";
import { SPECIAL_PIECES } from "../../models/uam/network.ts";
import { identityOf } from "../run/signature.ts";
import { planOf, SIZES, type TrainAlignerOptions } from "./train-options.ts";

const LSTM_SOURCE_TOKENS = 256;
const PAPER_EMBEDDING_WIDTH = 200;

export interface TextPair {
  source: string;
  target: string;
}

export interface TrainingSetup {
  learner: Learner;
  encode(texts: TextPair): Pair & { cut: boolean };
  identity: Identity;
  /** The JSON files of the model's folder, by name. */
  files: Record<string, object>;
  dispose?(): Promise<void>;
}

export function lstmSetup(texts: readonly TextPair[], options: TrainAlignerOptions): TrainingSetup {
  const { size = "small", uam = true, maxSourceTokens = LSTM_SOURCE_TOKENS } = options;
  const {
    width = SIZES[size].width,
    dropout = SIZES[size].dropout,
    vocabulary: most = SIZES[size].vocabulary,
  } = options;
  const bothSides = texts.flatMap(({ source, target }) => [source, target]);
  const vocabulary = learnVocabulary(bothSides, most, SPECIAL_PIECES);
  const tied = size === "small";
  const embeddingWidth = tied ? width : PAPER_EMBEDDING_WIDTH;
  const config: LstmConfig = {
    model_type: LSTM_TYPE,
    formatVersion: MODEL_FORMAT,
    sizes: { vocabulary: vocabulary.size, embeddingWidth, width, layers: SIZES[size].layers, tied },
    uam,
    maxSourceTokens,
  };
  return {
    learner: lstmLearner(config, { batchSize: planOf(options).batchSize, dropout }),
    encode({ source, target }) {
      const ids = vocabulary.encode(source);
      const cut = ids.length > maxSourceTokens;
      return { source: ids.slice(0, maxSourceTokens), target: vocabulary.encode(target), cut };
    },
    identity: { kind: uam ? "UAM" : "baseline", size, width, vocabulary: most, "source limit": maxSourceTokens },
    files: { "config.json": config, "tokenizer.json": vocabulary.definition },
  };
}

export async function headSetup(name: string, options: TrainAlignerOptions): Promise<TrainingSetup> {
  const base = await loadSummarizer(name, options);
  if (base.uam) {
    await base.dispose();
    throw new UsageError(`${name} already has UAM's head. Name a summarizer without one for ${option("base")}.`);
  }
  const { prompt } = base;
  const { revision, precision } = identityOf(base);
  const config: HeadConfig = {
    model_type: HEAD_TYPE,
    formatVersion: MODEL_FORMAT,
    base: { name: existsSync(name) ? pathFrom(options.out, name) : name, revision, prompt },
  };
  return {
    learner: headLearner(base, planOf(options).batchSize),
    encode({ source, target }) {
      const { ids, content, truncated } = base.frame(source);
      const summary = base.tokenizer.encode(target).map(({ id }) => id);
      return { input: { ids }, source: ids.slice(content.start, content.end), target: summary, cut: truncated };
    },
    identity: {
      kind: "head",
      "base revision": revision,
      prompt,
      "source limit": base.maxSourceTokens,
      ...(precision && { precision }),
    },
    files: { "config.json": config },
    dispose: base.dispose,
  };
}

/** Relative, so that two folders can be moved together, and starting with a dot, unlike any Hub id. */
function pathFrom(from: string, to: string): string {
  const path = relative(from, to).replaceAll(sep, "/");
  return path.startsWith(".") || isAbsolute(path) ? path : `./${path}`;
}
