import { loadCheckpoint } from "../checkpoint/checkpoint.ts";
import { Engine } from "../tensor/engine.ts";
import { deberta } from "./families/deberta.ts";
import type { LoadOptions } from "./load.ts";
import { Room } from "./runtime/memory-budget.ts";
import { type TextEncoder, textEncoder } from "./text-encoder.ts";

export async function loadEncoder(name: string, options: LoadOptions = {}): Promise<TextEncoder> {
  const engine = new Engine(options);
  const checkpoint = await loadCheckpoint(name, options, { config() {}, outline() {} });
  const network = deberta(checkpoint);
  const maxTokens = Math.min(network.sizes.positions, options.maxSourceTokens ?? Infinity);
  return textEncoder(checkpoint, network, { engine, memory: options.memory ?? 1e9, room: new Room() }, maxTokens);
}
