// What `align train` can train: a new LSTM summarizer, or a head on a pre-trained one, alone or with its decoder.

import { existsSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import { headLearner } from "../../align/head-learner.ts";
import { type JointModel, jointLearner } from "../../align/joint-learner.ts";
import type { Learner, Pair } from "../../align/learner.ts";
import { lstmLearner } from "../../align/lstm-learner.ts";
import type { Identity } from "../../align/model-folder.ts";
import { learnVocabulary } from "../../checkpoint/learn-vocabulary.ts";
import {
  HEAD_TYPE,
  type HeadConfig,
  JOINT_FORMAT,
  LSTM_TYPE,
  type LstmConfig,
  MODEL_FORMAT,
} from "../../checkpoint/trained-model.ts";
import { option, UsageError } from "../../errors.ts";
import { networkOf, SUMMARIZER } from "../../models/families/architectures.ts";
import type { EncoderDecoder } from "../../models/families/network.ts";
import type { Summarizer } from "../../models/summarizer.ts";
import { paddingTokensOf } from "../../models/uam/head.ts";
import { withLowRank } from "../../models/uam/low-rank.ts";
import { SPECIAL_PIECES } from "../../models/uam/network.ts";
import { identityOf } from "../../runs/manifest.ts";
import { JOINT, planOf, SIZES, type TrainAlignerOptions } from "./options.ts";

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
}

export function lstmSetup(texts: readonly TextPair[], options: TrainAlignerOptions): TrainingSetup {
  const { size = "small", uam = true, maxSourceTokens = LSTM_SOURCE_TOKENS } = options;
  const usual = SIZES[size];
  const { width = usual.width, dropout = usual.dropout, vocabulary: most = usual.vocabulary } = options;
  const bothSides = texts.flatMap(({ source, target }) => [source, target]);
  const vocabulary = learnVocabulary(bothSides, most, SPECIAL_PIECES);
  const tied = size === "small";
  const embeddingWidth = tied ? width : PAPER_EMBEDDING_WIDTH;
  const config: LstmConfig = {
    model_type: LSTM_TYPE,
    formatVersion: MODEL_FORMAT,
    sizes: { vocabulary: vocabulary.size, embeddingWidth, width, layers: usual.layers, tied },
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

export function headSetup(base: Summarizer, name: string, options: TrainAlignerOptions): TrainingSetup {
  if (base.uam)
    throw new UsageError(`${name} already has UAM's head. Name a summarizer without one for ${option("base")}.`);
  const { prompt, languages = {} } = base;
  const { revision, precision } = identityOf(base);
  const { batchSize } = planOf(options);
  const { joint, model } = options.joint ? jointPartOf(base, options) : {};
  const config: HeadConfig = {
    model_type: HEAD_TYPE,
    formatVersion: joint ? JOINT_FORMAT : MODEL_FORMAT,
    base: { name: existsSync(name) ? pathFrom(options.out, name) : name, revision, prompt, ...languages },
    joint,
  };
  return {
    learner: model ? jointLearner(model, batchSize) : headLearner(base, batchSize),
    encode({ source, target }) {
      const { ids, content, truncated } = base.frame(source);
      if (joint && content.end - content.start > base.maxSummaryTokens) {
        throw new UsageError(
          `The decoder runs a step for each source token, and that of ${name} takes at most ${base.maxSummaryTokens}. ` +
            `Use ${option("maxSourceTokens", base.maxSummaryTokens)}.`,
        );
      }
      const summary = base.tokenizer.encode(target).map(({ id }) => id);
      return { input: { ids }, source: ids.slice(content.start, content.end), target: summary, cut: truncated };
    },
    identity: {
      kind: joint ? "joint" : "head",
      "base revision": revision,
      prompt,
      "source limit": base.maxSourceTokens,
      ...(languages.sourceLanguage && { "source language": languages.sourceLanguage }),
      ...(languages.summaryLanguage && { "summary language": languages.summaryLanguage }),
      ...(precision && { precision }),
      ...(joint && { "top layers": joint.topLayers, rank: joint.rank }),
    },
    files: { "config.json": config },
  };
}

function jointPartOf(
  base: Summarizer,
  options: TrainAlignerOptions,
): { joint: HeadConfig["joint"]; model: JointModel } {
  if (base.parts?.network.kind !== "encoder-decoder") {
    throw new UsageError(
      `${option("joint", true)} needs a Transformer with an encoder and a decoder, such as T5 or BART, and ${base.name} ` +
        "is not one. Name another, or fit only the head.",
    );
  }
  const { checkpoint, start } = base.parts;
  const { layers } = base.parts.network.sizes;
  const { topLayers = Math.min(JOINT.topLayers, layers), rank = JOINT.rank } = options;
  if (topLayers > layers)
    throw new UsageError(`The decoder of ${base.name} has ${layers} layers. Lower ${option("topLayers")}.`);
  const network: JointModel["network"] = (parameter) => {
    const weights = withLowRank(checkpoint.weights, parameter, layers - topLayers, rank);
    return networkOf({ ...checkpoint, weights }, SUMMARIZER, options) as EncoderDecoder;
  };
  return { joint: { topLayers, rank }, model: { network, start, padding: paddingTokensOf(base) } };
}

/** Relative, so that two folders can be moved together, and starting with a dot, unlike any Hub id. */
function pathFrom(from: string, to: string): string {
  const path = relative(from, to).replaceAll(sep, "/");
  return path.startsWith(".") || isAbsolute(path) ? path : `./${path}`;
}
