import type { Checkpoint } from "../../checkpoint/checkpoint.ts";
import { SumscopeError } from "../../errors.ts";
import type { Progress } from "../../observer.ts";
import { sum } from "../../stats/describe.ts";
import { integers, rowOf } from "../../tensor/array.ts";
import type { Program, ProgramGraph } from "../../tensor/engine.ts";
import { inOrder } from "../../tensor/graph.ts";
import { input } from "../../tensor/ops.ts";
import type { EncoderInput, EncoderOutput, EncoderRequest } from "../capabilities.ts";
import { type EncoderOnly, firstToken } from "../families/encoder-layers.ts";
import { layerNumbers } from "../families/layers.ts";
import type { ModelPool } from "../pool.ts";
import { MOST_ROWS, paddingOf, ROWS_PER_CALL, runsThatFit } from "./batches.ts";
import { bytesOfOperands } from "./cost.ts";
import { padded, sourceFeeds } from "./rows.ts";

type Feed = "ids" | "types" | "padding" | "buckets";

/** Runs an encoder-only network, in batches of inputs that are nearly equal in length. */
export class EncoderOnlyRunner {
  /** By the number of layers that they compute. */
  private readonly programs = new Map<number, Program<Feed, string>>();

  constructor(
    readonly checkpoint: Checkpoint,
    readonly network: EncoderOnly,
    readonly pool: ModelPool,
  ) {
    // A missing weight is found now, and not at the first text. No session is made until a program runs.
    this.programFor({ layers: [network.sizes.layers] });
  }

  async run(inputs: readonly EncoderInput[], request: EncoderRequest, progress?: Progress): Promise<EncoderOutput[]> {
    const program = this.programFor(request);
    const lengthOf = (i: number): number => inputs[i].ids.length;
    const longestFirst = [...inputs.keys()].sort((a, b) => lengthOf(b) - lengthOf(a));
    const outputs: EncoderOutput[] = [];
    const total = sum(longestFirst.map(lengthOf));
    let done = 0;
    for (const batch of runsThatFit(longestFirst, (run) => this.fits(run.map(lengthOf)))) {
      const own = batch.map((i) => inputs[i]);
      const results = await this.runBatch(program, own, request);
      for (const [row, i] of batch.entries()) outputs[i] = results[row];
      done += sum(batch.map(lengthOf));
      progress?.(done / total);
    }
    return outputs;
  }

  private fits(lengths: readonly number[]): boolean {
    const { width, heads } = this.network.sizes;
    const rows = lengths.length * lengths[0];
    const bytes = 4 * rows * (24 * width + 8 * heads * lengths[0]);
    // Padding changes the last bits of a sum, and rounding to 8 bits would magnify that.
    const mostPadding = this.pool.engine.precision === "int8" ? 0 : ROWS_PER_CALL;
    return paddingOf(lengths) <= mostPadding && rows <= MOST_ROWS && bytes <= this.pool.memory;
  }

  private programFor({ layers = [], logits }: EncoderRequest): Program<Feed, string> {
    const [{ name }, { sizes, head }] = [this.checkpoint, this.network];
    const missing = layers.find((layer) => !Number.isInteger(layer) || layer < 0 || layer > sizes.layers);
    if (missing !== undefined) {
      throw new SumscopeError(`${name} has no layer ${missing}. Choose one from 0 to ${sizes.layers}.`);
    }
    if (logits && !head) throw new SumscopeError(`${name} has no head that classifies a text.`);
    const depth = logits ? sizes.layers : Math.max(0, ...layers);
    const program = this.programs.get(depth) ?? this.pool.engine.program(graphOf(this.network, depth));
    this.programs.set(depth, program);
    return program;
  }

  private async runBatch(
    program: Program<Feed, string>,
    batch: readonly EncoderInput[],
    { layers = [], logits }: EncoderRequest,
  ): Promise<EncoderOutput[]> {
    const { width } = this.network.sizes;
    const time = batch[0].ids.length;
    const { ids, sourceMask: padding } = sourceFeeds(batch, 0);
    const types = padded(batch.map(({ types }) => types));
    const feeds = { ids, types, padding, buckets: integers(this.network.bucketsFor?.(time) ?? [0]) };
    const results = await program.run(feeds, [...new Set(layers.map(statesName)), ...(logits ? ["logits"] : [])]);
    return batch.map(({ ids: { length } }, i) => ({
      states: layers.map((layer) => ({
        data: results[statesName(layer)].data.slice(i * time * width, (i * time + length) * width),
        shape: [length, width],
      })),
      logits: logits ? [...rowOf(results.logits, i)] : [],
    }));
  }
}

const statesName = (layer: number): string => `states${layer}`;

/** The states up to a layer and, if that is the last one, the head's logits. */
function graphOf(network: EncoderOnly, depth: number): ProgramGraph<Feed, string> {
  const inputs = {
    ids: input(["batch", "time"], "int32"),
    types: input(["batch", "time"], "int32"),
    padding: input(["batch", 1, 1, "time"]),
    buckets: input(["buckets"], "int32"),
  };
  const next = network.layers(inputs);
  const states = [network.embed(inputs.ids, inputs.types)];
  for (const layer of layerNumbers(depth)) states.push(next(layer, states[layer]));
  const outputs = Object.fromEntries(states.map((x, layer) => [statesName(layer), x]));
  if (network.head && depth === network.sizes.layers) outputs.logits = network.head.logits(firstToken(states[depth]));
  return { inputs, outputs };
}

/** The bytes of the weights that a pass multiplies by. */
export function bytesOfEncoder(network: EncoderOnly): number {
  return bytesOfOperands(inOrder(Object.values(graphOf(network, network.sizes.layers).outputs)));
}
