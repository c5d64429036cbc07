import { SumscopeError } from "../../errors.ts";
import { sum } from "../../stats/describe.ts";
import { integers, rowOf } from "../../tensor/array.ts";
import type { Program, ProgramGraph } from "../../tensor/engine.ts";
import { inOrder } from "../../tensor/graph.ts";
import { input } from "../../tensor/ops.ts";
import type { CanEncode, EncoderInput, EncoderOutput, EncoderRequest } from "../capabilities.ts";
import { type EncoderOnly, firstToken } from "../families/encoder-layers.ts";
import { layerNumbers } from "../families/layers.ts";
import type { ModelPool } from "../pool.ts";
import { MOST_ROWS, paddingOf, ROWS_PER_CALL, runsThatFit } from "./batches.ts";
import { bytesOfOperands } from "./cost.ts";
import { padded, sourceFeeds } from "./rows.ts";

type Feed = "ids" | "types" | "padding" | "buckets";

/** Runs an encoder-only network, in batches of inputs that are nearly equal in length. */
export function encoderOnlyRunner(name: string, network: EncoderOnly, pool: ModelPool): CanEncode["run"] {
  const { width, heads, layers: top } = network.sizes;
  /** By the number of layers that they compute. Building one now finds any missing weight, and makes no session. */
  const programs = new Map([[top, pool.engine.program(graphOf(network, top))]]);

  function programFor({ layers = [], logits }: EncoderRequest): Program<Feed, string> {
    const missing = layers.find((layer) => !Number.isInteger(layer) || layer < 0 || layer > top);
    if (missing !== undefined) throw new SumscopeError(`${name} has no layer ${missing}. Choose one from 0 to ${top}.`);
    if (logits && !network.head) throw new SumscopeError(`${name} has no head that classifies a text.`);
    const depth = logits ? top : Math.max(0, ...layers);
    const program = programs.get(depth) ?? pool.engine.program(graphOf(network, depth));
    programs.set(depth, program);
    return program;
  }

  function fits(lengths: readonly number[]): boolean {
    const rows = lengths.length * lengths[0];
    const bytes = 4 * rows * (24 * width + 8 * heads * lengths[0]);
    // Padding changes the last bits of a sum, and rounding to 8 bits would magnify that.
    const mostPadding = pool.engine.precision === "int8" ? 0 : ROWS_PER_CALL;
    return paddingOf(lengths) <= mostPadding && rows <= MOST_ROWS && bytes <= pool.memory;
  }

  async function runBatch(batch: readonly EncoderInput[], request: EncoderRequest): Promise<EncoderOutput[]> {
    const { layers = [], logits } = request;
    const time = batch[0].ids.length;
    const { ids, sourceMask: padding } = sourceFeeds(batch, 0);
    const types = padded(batch.map(({ types }) => types));
    const feeds = { ids, types, padding, buckets: integers(network.bucketsFor?.(time) ?? [0]) };
    const wanted = [...new Set(layers.map(statesName)), ...(logits ? ["logits"] : [])];
    const results = await programFor(request).run(feeds, wanted);
    return batch.map(({ ids: { length } }, i) => ({
      states: layers.map((layer) => ({
        data: results[statesName(layer)].data.slice(i * time * width, (i * time + length) * width),
        shape: [length, width],
      })),
      logits: logits ? [...rowOf(results.logits, i)] : [],
    }));
  }

  return async (inputs, request, progress) => {
    const lengthOf = (i: number): number => inputs[i].ids.length;
    const longestFirst = [...inputs.keys()].sort((a, b) => lengthOf(b) - lengthOf(a));
    const outputs: EncoderOutput[] = [];
    const total = sum(longestFirst.map(lengthOf));
    let done = 0;
    for (const batch of runsThatFit(longestFirst, (run) => fits(run.map(lengthOf)))) {
      const own = batch.map((i) => inputs[i]);
      const results = await runBatch(own, request);
      for (const [row, i] of batch.entries()) outputs[i] = results[row];
      done += sum(batch.map(lengthOf));
      progress?.(done / total);
    }
    return outputs;
  };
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
