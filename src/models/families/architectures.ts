import type { Checkpoint } from "../../checkpoint/checkpoint.ts";
import { SumscopeError } from "../../errors.ts";
import { bart } from "./bart.ts";
import { gpt2 } from "./gpt2.ts";
import { llama, mistral, qwen2, qwen3 } from "./llama.ts";
import type { Network } from "./network.ts";
import { pegasus } from "./pegasus.ts";
import { t5 } from "./t5.ts";

export type Role = "summarizer" | "language model";

interface Architecture {
  build(checkpoint: Checkpoint): Network;
  roles: Role[];
}

const BOTH: Role[] = ["summarizer", "language model"];

/** By `model_type` in config.json. */
const ARCHITECTURES: Record<string, Architecture> = {
  bart: { build: bart, roles: BOTH },
  t5: { build: t5, roles: BOTH },
  pegasus: { build: pegasus, roles: BOTH },
  llama: { build: llama, roles: BOTH },
  mistral: { build: mistral, roles: BOTH },
  qwen2: { build: qwen2, roles: BOTH },
  qwen3: { build: qwen3, roles: BOTH },
  gpt2: { build: gpt2, roles: ["language model"] },
};

export function architectureFor(name: string, type: string, role: Role): Architecture {
  const supported = Object.keys(ARCHITECTURES).filter((each) => ARCHITECTURES[each].roles.includes(role));
  if (supported.includes(type)) return ARCHITECTURES[type];
  throw new SumscopeError(
    `${name} has the architecture "${type}", which is not supported as a ${role}. Use one of: ${supported.join(", ")}.`,
  );
}
