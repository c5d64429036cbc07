import { integers, type NDArray, rowsOf, stack } from "../../tensor/array.ts";
import type { Engine, Program } from "../../tensor/engine.ts";
import { gradients } from "../../tensor/gradients.ts";
import { input, logSoftmax, takeAlong } from "../../tensor/ops.ts";
import type { Network } from "../families/network.ts";

/** A row of logits takes 200 kB, so rows are scored a few at a time. */
export const SCORED_AT_ONCE = 128;

/** A token after a state. */
type Choice = { state: Float32Array; token: number };

/** The output layer: from a decoder's final states to log-probabilities. It runs only on the rows that matter. */
export class Head {
  private readonly forward: Program<"states" | "tokens", "logits" | "all" | "chosen">;
  private readonly backward: Program<"states" | "tokens", "gradient">;

  constructor(engine: Engine, network: Network) {
    const inputs = { states: input(["rows", network.sizes.width]), tokens: input(["rows", 1], "int32") };
    const logits = network.logits(inputs.states);
    const all = logSoftmax(logits);
    const chosen = takeAlong(all, inputs.tokens, -1);
    this.forward = engine.program({ inputs, outputs: { logits, all, chosen } });
    const [gradient] = gradients(chosen, [inputs.states]);
    this.backward = engine.program({ inputs, outputs: { gradient }, sharesWeights: true });
  }

  /** For each state, the log-probabilities over the vocabulary, or the logits if `raw`. */
  async distributions(states: readonly Float32Array[], raw = false): Promise<Float32Array[]> {
    const output = raw ? "logits" : "all";
    const feeds = feedsFor(states.map((state) => ({ state, token: 0 })));
    return rowsOf((await this.forward.run(feeds, [output]))[output]);
  }

  async logProbs(choices: readonly Choice[]): Promise<number[]> {
    return [...(await this.forward.run(feedsFor(choices), ["chosen"])).chosen.data];
  }

  /** The gradient of each log-probability by its state. */
  async gradients(choices: readonly Choice[]): Promise<Float32Array[]> {
    return rowsOf((await this.backward.run(feedsFor(choices))).gradient);
  }
}

function feedsFor(choices: readonly Choice[]): Record<"states" | "tokens", NDArray> {
  const tokens = choices.map(({ token }) => token);
  return { states: stack(choices.map(({ state }) => state)), tokens: integers(tokens, [tokens.length, 1]) };
}
