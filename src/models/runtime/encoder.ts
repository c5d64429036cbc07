import type { Engine, Program } from "../../tensor/engine.ts";
import type { Held, Value } from "../../tensor/held.ts";
import { input } from "../../tensor/ops.ts";
import { splitHeads } from "../families/layers.ts";
import type { EncoderDecoder } from "../families/network.ts";
import { keyOf, type ModelInput } from "../frame.ts";
import { type Memory, memoryNames } from "./decoder.ts";
import { RecentCache } from "./recent.ts";
import { sourceFeeds } from "./rows.ts";

/** Runs a network's encoder, and projects its states for the decoder. */
export class Encoder {
  private readonly pad: number;
  private readonly encoding: Program<"ids" | "mask", never>;
  private readonly projection: Program<"states", never>;
  private readonly recent = new RecentCache();

  constructor(engine: Engine, network: EncoderDecoder) {
    this.pad = network.tokens.pad;
    const ids = input(["batch", "source"], "int32");
    const mask = input(["batch", 1, 1, "source"]);
    const encoded = network.encode(network.embed(ids), mask);
    this.encoding = engine.program({ inputs: { ids, mask }, outputs: {}, held: { states: encoded } });

    const states = input(["batch", "source", network.sizes.width]);
    const projected = network
      .project(states)
      .flatMap(({ keys, values }, layer) =>
        memoryNames(layer).map((name, i) => [name, splitHeads([keys, values][i], network.sizes.heads)] as const),
      );
    this.projection = engine.program({ inputs: { states }, outputs: {}, held: Object.fromEntries(projected) });
  }

  async encode(inputs: readonly ModelInput[]): Promise<Memory> {
    const { ids, sourceMask } = sourceFeeds(inputs, this.pad);
    using encoded = await this.encoding.hold({ ids, mask: sourceMask });
    using projected = await this.project(encoded.values.states);
    return projected.share({ sourceMask });
  }

  /** Encodes one input, or recalls it. */
  encodeOnce(modelInput: ModelInput): Promise<Memory> {
    return this.recent.recall(keyOf(modelInput), () => this.encode([modelInput]));
  }

  /** The keys and values of states [batch, source, width]. */
  project(states: Value): Promise<Held> {
    return this.projection.hold({ states });
  }
}
