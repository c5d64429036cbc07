import { type Floats, rowOf, zeros } from "../tensor/array.ts";
import type { Engine, Program } from "../tensor/engine.ts";
import { input } from "../tensor/ops.ts";
import { type Memory, memoryNames, padded } from "./decoder.ts";
import { keyOf, type ModelInput } from "./frame.ts";
import { HIDDEN, splitHeads } from "./layers.ts";
import type { EncoderDecoder } from "./network.ts";

/** Enough for a document, its empty source and its baseline. */
const INPUTS_REMEMBERED = 3;

/** Runs a network's encoder, and projects its states for the decoder. */
export class Encoder {
  private readonly network: EncoderDecoder;
  private readonly encoding: Program<"ids" | "mask", "states">;
  private readonly projection: Program<"states", string>;
  private readonly recent = new Map<string, Memory>();

  constructor(engine: Engine, network: EncoderDecoder) {
    this.network = network;
    const ids = input(["batch", "source"], "int32");
    const mask = input(["batch", 1, 1, "source"]);
    this.encoding = engine.program({
      inputs: { ids, mask },
      outputs: { states: network.encode(network.embed(ids), mask) },
    });

    const states = input(["batch", "source", network.sizes.width]);
    const projected = network
      .project(states)
      .flatMap(({ keys, values }, layer) =>
        memoryNames(layer).map((name, i) => [name, splitHeads([keys, values][i], network.sizes.heads)] as const),
      );
    this.projection = engine.program({ inputs: { states }, outputs: Object.fromEntries(projected) });
  }

  async encode(inputs: readonly ModelInput[]): Promise<Memory> {
    const ids = padded(
      inputs.map((each) => each.ids),
      this.network.tokens.pad,
    );
    const sourceMask = zeros([inputs.length, 1, 1, ids.shape[1]]);
    inputs.forEach(({ ids, hidden = [] }, i) => {
      const row = rowOf(sourceMask, i).fill(HIDDEN, ids.length);
      for (const position of hidden) row[position] = HIDDEN;
    });
    const { states } = await this.encoding.run({ ids, mask: sourceMask });
    return { ...(await this.project(states)), sourceMask };
  }

  /** Encodes one input, or recalls it: generation, scoring and each attribution method all start from the same. */
  async encodeOnce(modelInput: ModelInput): Promise<Memory> {
    const key = keyOf(modelInput);
    const memory = this.recent.get(key) ?? (await this.encode([modelInput]));
    this.recent.delete(key);
    this.recent.set(key, memory);
    for (const old of [...this.recent.keys()].slice(0, -INPUTS_REMEMBERED)) this.recent.delete(old);
    return memory;
  }

  /** The keys and values of states [batch, source, width]. */
  project(states: Floats): Promise<Memory> {
    return this.projection.run({ states });
  }
}
