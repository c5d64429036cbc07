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
import { mt5 } from "./mt5.ts";
import type { Languages, Network } from "./network.ts";
import { pegasus } from "./pegasus.ts";
import { phi3 } from "./phi3.ts";
import { t5 } from "./t5.ts";

export type Role = "summarizer" | "language model";

interface Architecture {
  build(checkpoint: Checkpoint, languages: Languages): Network;
  roles: Role[];
}

const BOTH: Role[] = ["summarizer", "language model"];

/** By `model_type` in config.json. */
const ARCHITECTURES: Record<string, Architecture> = {
  bart: { build: bart, roles: BOTH },
  t5: { build: t5, roles: BOTH },
  mt5: { build: mt5, roles: BOTH },
  pegasus: { build: pegasus, roles: BOTH },
  mbart: { build: mbart, roles: BOTH },
  led: { build: led, roles: BOTH },
  llama: { build: llama, roles: BOTH },
  mistral: { build: mistral, roles: BOTH },
  qwen2: { build: qwen2, roles: BOTH },
  qwen3: { build: qwen3, roles: BOTH },
  gemma3_text: { build: gemma3, roles: BOTH },
  gemma3: { build: gemma3, roles: BOTH },
  phi3: { build: phi3, roles: BOTH },
  gpt2: { build: gpt2, roles: ["language model"] },
};

const ENCODERS: Record<string, (checkpoint: Checkpoint) => EncoderOnly> = {
  "deberta-v2": deberta,
  bert,
  distilbert,
  roberta,
  "xlm-roberta": roberta,
};

export function architectureFor(name: string, type: string, role: Role): Architecture {
  const supported = Object.keys(ARCHITECTURES).filter((each) => ARCHITECTURES[each].roles.includes(role));
  if (supported.includes(type)) return ARCHITECTURES[type];
  const kind = Object.hasOwn(ENCODERS, type) ? " is an encoder, and writes no text. It" : "";
  throw unsupported(`${name}${kind}`, type, `a ${role}`, supported);
}

export function encoderFor(name: string, type: string): (checkpoint: Checkpoint) => EncoderOnly {
  if (Object.hasOwn(ENCODERS, type)) return ENCODERS[type];
  const kind = Object.hasOwn(ARCHITECTURES, type) ? " is a model that writes text. It" : "";
  throw unsupported(`${name}${kind}`, type, "an encoder", Object.keys(ENCODERS));
}

function unsupported(subject: string, type: string, role: string, supported: string[]): SumscopeError {
  return new SumscopeError(
    `${subject} has the architecture "${type}", which is not supported as ${role}. Use one of: ${supported.join(", ")}.`,
  );
}
