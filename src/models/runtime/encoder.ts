import { type NDArray, rowOf, zeros } from "../../tensor/array.ts";
import type { Engine, Program } from "../../tensor/engine.ts";
import type { Held, Value } from "../../tensor/held.ts";
import { input } from "../../tensor/ops.ts";
import { HIDDEN, splitHeads } from "../families/layers.ts";
import type { EncoderDecoder } from "../families/network.ts";
import { keyOf, type ModelInput } from "../frame.ts";
import { type Memory, memoryNames, padded } from "./decoder.ts";
import { RecentCache } from "./recent.ts";

/** Runs a network's encoder, and projects its states for the decoder. */
export class Encoder {
  private readonly network: EncoderDecoder;
  private readonly encoding: Program<"ids" | "mask", never>;
  private readonly projection: Program<"states", never>;
  private readonly recent = new RecentCache();

  constructor(engine: Engine, network: EncoderDecoder) {
    this.network = network;
    const ids = input(["batch", "source"], "int32");
    const mask = input(["batch", 1, 1, "source"]);
    this.encoding = engine.program({
      inputs: { ids, mask },
      outputs: {},
      held: { states: network.encode(network.embed(ids), mask) },
    });

    const states = input(["batch", "source", network.sizes.width]);
    const projected = network
      .project(states)
      .flatMap(({ keys, values }, layer) =>
        memoryNames(layer).map((name, i) => [name, splitHeads([keys, values][i], network.sizes.heads)] as const),
      );
    this.projection = engine.program({ inputs: { states }, outputs: {}, held: Object.fromEntries(projected) });
  }

  async encode(inputs: readonly ModelInput[]): Promise<Memory> {
    const { ids, sourceMask } = sourceFeeds(inputs, this.network.tokens.pad);
    using encoded = (await this.encoding.hold({ ids, mask: sourceMask })).held;
    using projected = await this.project(encoded.values.states);
    return projected.share({ sourceMask });
  }

  /** Encodes one input, or recalls it. */
  encodeOnce(modelInput: ModelInput): Promise<Memory> {
    return this.recent.recall(keyOf(modelInput), () => this.encode([modelInput]));
  }

  /** The keys and values of states [batch, source, width]. */
  async project(states: Value): Promise<Held> {
    return (await this.projection.hold({ states })).held;
  }
}

/** A batch's padded ids, and the mask [batch, 1, 1, source] over the padding and the hidden tokens. */
export function sourceFeeds(inputs: readonly ModelInput[], pad: number): Record<"ids" | "sourceMask", NDArray> {
  const ids = padded(
    inputs.map((each) => each.ids),
    pad,
  );
  const sourceMask = zeros([inputs.length, 1, 1, ids.shape[1]]);
  inputs.forEach(({ ids, hidden = [] }, i) => {
    const row = rowOf(sourceMask, i).fill(HIDDEN, ids.length);
    for (const position of hidden) row[position] = HIDDEN;
  });
  return { ids, sourceMask };
}
