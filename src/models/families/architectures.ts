import type { Checkpoint } from "../../checkpoint/checkpoint.ts";
import { SumscopeError } from "../../errors.ts";
import { bart } from "./bart.ts";
import { bert, distilbert, roberta } from "./bert.ts";
import { deberta } from "./deberta.ts";
import type { EncoderOnly } from "./encoder-layers.ts";
import { gemma3 } from "./gemma3.ts";
import { gpt2 } from "./gpt2.ts";
import { led } from "./led.ts";
import { llama, mistral, qwen2, qwen3 } from "./llama.ts";
import { mbart } from "./mbart.ts";
import type { Languages, Network } from "./network.ts";
import { pegasus } from "./pegasus.ts";
import { phi3 } from "./phi3.ts";
import { mt5, t5 } from "./t5.ts";

type Family<Made> = (checkpoint: Checkpoint, languages: Languages) => Made;

/** By `model_type` in config.json. */
const SUMMARIZERS: Record<string, Family<Network>> = {
  bart,
  t5,
  mt5,
  pegasus,
  mbart,
  led,
  llama,
  mistral,
  qwen2,
  qwen3,
  gemma3_text: gemma3,
  gemma3,
  phi3,
};

const ENCODERS: Record<string, Family<EncoderOnly>> = {
  "deberta-v2": deberta,
  bert,
  distilbert,
  roberta,
  "xlm-roberta": roberta,
};

/** What a checkpoint may be loaded as, and the families that serve. */
export interface Role<Made> {
  title: string;
  families: Record<string, Family<Made>>;
}

export const SUMMARIZER: Role<Network> = { title: "a summarizer", families: SUMMARIZERS };
export const LANGUAGE_MODEL: Role<Network> = { title: "a language model", families: { ...SUMMARIZERS, gpt2 } };
export const ENCODER: Role<EncoderOnly> = { title: "an encoder", families: ENCODERS };

export function familyOf<Made>(name: string, type: string, { title, families }: Role<Made>): Family<Made> {
  if (Object.hasOwn(families, type)) return families[type];
  const isEncoder = Object.hasOwn(ENCODERS, type);
  const isMisplaced = isEncoder || (title === ENCODER.title && Object.hasOwn(LANGUAGE_MODEL.families, type));
  const kind = isEncoder ? "an encoder, and writes no text" : "a model that writes text";
  throw new SumscopeError(
    `${name}${isMisplaced ? ` is ${kind}. It` : ""} has the architecture "${type}", which is not supported as ${title}. ` +
      `Use one of: ${Object.keys(families).join(", ")}.`,
  );
}

export function networkOf<Made>(checkpoint: Checkpoint, role: Role<Made>, languages: Languages = {}): Made {
  return familyOf(checkpoint.name, checkpoint.config.model_type, role)(checkpoint, languages);
}
