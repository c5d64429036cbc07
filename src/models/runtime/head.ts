import { integers, type NDArray, rowsOf, stack } from "../../tensor/array.ts";
import type { Engine, Program } from "../../tensor/engine.ts";
import { gradients } from "../../tensor/gradients.ts";
import { input, logSoftmax, takeAlong } from "../../tensor/ops.ts";
import type { Network } from "../families/network.ts";
import { chunks } from "./batches.ts";

/** A row of logits takes 200 kB, so rows are scored a few at a time. */
const ROWS_AT_ONCE = 128;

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
    this.backward = engine.program({
      inputs,
      outputs: { gradient: gradients(chosen, [inputs.states])[0] },
      sharesWeights: true,
    });
  }

  /** Log-probabilities over the vocabulary, or logits if `raw`, for each state in turn. */
  async *distributions(states: readonly Float32Array[], raw = false): AsyncGenerator<Float32Array> {
    const output = raw ? "logits" : "all";
    for (const feeds of feedsFor(states, Array(states.length).fill(0))) {
      yield* rowsOf((await this.forward.run(feeds, [output]))[output]);
    }
  }

  /** The log-probability of one token for each state. */
  async logProbs(states: readonly Float32Array[], tokens: readonly number[]): Promise<number[]> {
    const values: number[] = [];
    for (const feeds of feedsFor(states, tokens))
      values.push(...(await this.forward.run(feeds, ["chosen"])).chosen.data);
    return values;
  }

  /** The gradient of each of those by its state. */
  async gradients(states: readonly Float32Array[], tokens: readonly number[]): Promise<Float32Array[]> {
    const rows: Float32Array[] = [];
    for (const feeds of feedsFor(states, tokens)) rows.push(...rowsOf((await this.backward.run(feeds)).gradient));
    return rows;
  }
}

function* feedsFor(
  states: readonly Float32Array[],
  tokens: readonly number[],
): Generator<Record<"states" | "tokens", NDArray>> {
  for (const rows of chunks([...states.keys()], ROWS_AT_ONCE)) {
    const chosen = rows.map((row) => tokens[row]);
    yield { states: stack(rows.map((row) => states[row])), tokens: integers(chosen, [rows.length, 1]) };
  }
}
