// Networks with a gate on each input token. A gate of 0 gives the token the baseline's vector and a gate of 1 its
// own, so the gradient by the gates is the gradient by the vectors times their difference.
import { floats, integers, zeros } from "../../tensor/array.ts";
import type { Engine } from "../../tensor/engine.ts";
import type { Named, Tensor } from "../../tensor/graph.ts";
import { type Feeds, Held } from "../../tensor/held.ts";
import {
  add,
  broadcast,
  concat,
  gather,
  input,
  matmul,
  multiply,
  reshape,
  scalar,
  softmax,
  subtract,
  sum,
  swapAxes,
  withGradient,
} from "../../tensor/ops.ts";
import { differentiate, type ForwardPass } from "../../tensor/pullback.ts";
import type { Dim } from "../../tensor/shape.ts";
import { attend, layerNumbers, mergeHeads, splitHeads } from "../families/layers.ts";
import type { AttendToSource, DecoderContext, DecoderOnly, EncoderDecoder, Network } from "../families/network.ts";
import { isLong } from "../families/network.ts";
import { rotationOf, rotationShape } from "../families/rotary.ts";
import type { Ids } from "../frame.ts";
import { memoryNames } from "../runtime/decoder.ts";
import type { Encoder } from "../runtime/encoder.ts";
import { causalFeeds } from "../runtime/rows.ts";

export interface GatedNetwork {
  /** The feeds that describe an input, its baseline and the decoder's rows. */
  prepare(ids: Ids, baseline: Ids | undefined, decoderIds: Ids): Promise<Held>;
  /** Takes those and `gates` [batch, gates]. */
  forward(feeds: Feeds): Promise<ForwardPass>;
}

/**
 * Keys and values are affine in the encoder's states, so the input and the baseline are projected once, and the
 * gates act on attention's scores and weights. Neither pass then touches the encoder or the projections.
 */
export function atEncoderOutput(engine: Engine, network: EncoderDecoder, encoder: Encoder): GatedNetwork {
  const { layers, heads, headSize, width } = network.sizes;
  const names = layerNumbers(layers).flatMap(memoryNames);
  const gates = input(["batch", "source"]);
  const inputs: Named = { gates };
  // With the heads outermost, a head's keys meet the queries of the whole batch in one product.
  const perHead = (name: string): Tensor => (inputs[name] = input([heads, 1, "source", headSize]));
  const gate = reshape(gates, ["batch", 1, "source"]);

  const attendToSource: AttendToSource = (layer, rows) => {
    const [keys, values] = memoryNames(layer);
    const queries = swapAxes(splitHeads(rows, heads), -4, -3);
    const scoresOf = (name: string): Tensor => matmul(queries, perHead(name), { transposeB: true });
    const weights = softmax(add(scoresOf(keys), multiply(gate, scoresOf(`${keys}Change`))));
    const read = add(matmul(weights, perHead(values)), matmul(multiply(weights, gate), perHead(`${values}Change`)));
    return mergeHeads(swapAxes(read, -4, -3));
  };

  const changes = changesOf(engine, network, names);

  return {
    forward: gatedDecoder(engine, network, attendToSource, inputs),
    async prepare(ids, baseline, decoderIds) {
      using own = await encoder.encodeOnce({ ids });
      using base = await (baseline ? encoder.encodeOnce({ ids: baseline }) : encoder.project(zeros([1, 1, width])));
      const pairs = names.flatMap((name) => [
        [`${name}Own`, own.values[name]],
        [`${name}Base`, base.values[name]],
      ]);
      const baseRows = integers(ids.map((_, position) => (baseline ? position : 0)));
      using changed = await changes.hold({ ...Object.fromEntries(pairs), baseRows });
      return changed.share(decoderFeeds(decoderIds));
    },
  };
}

/**
 * The same where every gate is 1 and the baseline is zero, as in input x gradient. The forward pass is then plain
 * attention, and the backward one goes over its scores three times where the general one takes eleven.
 */
export function openAtEncoderOutput(engine: Engine, network: EncoderDecoder, encoder: Encoder): GatedNetwork {
  const { heads, headSize, width } = network.sizes;
  const gates = input(["batch", "source"]);
  const inputs: Named = { gates };
  const perHead = (name: string, rows: Dim): Tensor => (inputs[name] = input([1, heads, rows, headSize]));

  const attendToSource: AttendToSource = (layer, rows) => {
    const [keys, values] = memoryNames(layer).map((name) => perHead(name, "source"));
    const [baseKey, baseValue] = memoryNames(layer).map((name) => perHead(`${name}Base`, 1));
    const queries = splitHeads(rows, heads);
    const scores = matmul(queries, keys, { transposeB: true });
    const weights = softmax(scores);
    const read = matmul(weights, values);
    const changeOfScores = subtract(scores, matmul(queries, baseKey, { transposeB: true }));

    return mergeHeads(
      withGradient(read, [queries, gates], (g, lead) => {
        const dot = (x: Tensor): Tensor => sum(multiply(g, x), -1);
        // g (value - read) for each value, in one product: the last column does the subtraction.
        const extended = concat([values, broadcast(scalar(-1), values.shape.with(-1, 1))], -1);
        const pulls = matmul(concat([g, dot(read)], -1), swapAxes(extended, -2, -1));
        // A gate scales its key's change and its value's, and value - base = (value - read) + (read - base).
        const byHead = add(
          sum(multiply(pulls, multiply(weights, add(changeOfScores, 1))), -2),
          matmul(dot(subtract(read, baseValue)), weights, { transposeA: true }),
        );
        return [matmul(multiply(pulls, weights), keys), reshape(sum(byHead, -3), [...lead, ...gates.shape])];
      }),
    );
  };

  let base: Held | undefined;
  return {
    forward: gatedDecoder(engine, network, attendToSource, inputs),
    async prepare(ids, _, decoderIds) {
      using own = await encoder.encodeOnce({ ids });
      // One row for each layer, kept for as long as the engine lives.
      base ??= await encoder.project(zeros([1, 1, width]));
      const bases = Object.entries(base.values).map(([name, value]) => [`${name}Base`, value]);
      return own.share({ ...Object.fromEntries(bases), ...decoderFeeds(decoderIds) });
    },
  };
}

/** Holds the baseline's keys and values, and the input's less those. `baseRows` pairs the input's rows with its. */
function changesOf(engine: Engine, { sizes: { heads, headSize } }: EncoderDecoder, names: readonly string[]) {
  const inputs: Named = { baseRows: input(["source"], "int32") };
  const held: Named = {};
  for (const name of names) {
    const [own, base] = ["source", "base"].map((rows) => input([1, heads, rows, headSize]));
    Object.assign(inputs, { [`${name}Own`]: own, [`${name}Base`]: base });
    const from = gather(base, inputs.baseRows, -2);
    held[name] = reshape(from, [heads, 1, "source", headSize]);
    held[`${name}Change`] = reshape(subtract(own, from), [heads, 1, "source", headSize]);
  }
  return engine.program({ inputs, outputs: {}, held, releasesMemory: true });
}

export function atEncoderInput(engine: Engine, network: EncoderDecoder): GatedNetwork {
  const { inputs, embeddings } = gatedEmbeddings(network.embed, "source");
  const memory = network.project(network.encode(embeddings, undefined));
  const attendToSource: AttendToSource = (layer, queries) => attend(queries, memory[layer], network.sizes.heads);
  return {
    forward: gatedDecoder(engine, network, attendToSource, inputs),
    prepare: async (ids, baseline, decoderIds) =>
      new Held({ ...embeddingFeeds(ids, baseline), ...decoderFeeds(decoderIds) }),
  };
}

/** The decoder's rows are the input's and then the summary's. The latter are their own baseline, so gates leave them. */
export function atDecoderInput(engine: Engine, network: DecoderOnly): GatedNetwork {
  const { inputs, embeddings } = gatedEmbeddings(network.embed, "time");
  const context = { ...uncached(), rotation: input(rotationShape(network, "time")) };
  const { positions, mask, rotation } = context;
  const states = network.decode(embeddings, context);
  return {
    forward: differentiate(engine, { ...inputs, positions, mask, rotation }, states, inputs.gates),
    prepare: async (ids, baseline, decoderIds) =>
      new Held({
        ...embeddingFeeds(ids, baseline, decoderIds.slice(ids.length)),
        ...causalFeeds(decoderIds.length),
        rotation: rotationOf(network, [...decoderIds.keys()], isLong(network, decoderIds.length)),
      }),
  };
}

/** [batch, rows, width], between an input's embeddings and its baseline's. `embeddingFeeds` fills all but `gates`. */
export function gatedEmbeddings(embed: Network["embed"], rows: Dim): { inputs: Named; embeddings: Tensor } {
  const inputs = {
    gates: input(["batch", rows]),
    sourceIds: input([1, rows], "int32"),
    baselineIds: input([1, rows], "int32"),
    baselineScale: input([rows, 1]),
  };
  const base = multiply(embed(inputs.baselineIds), inputs.baselineScale);
  const change = subtract(embed(inputs.sourceIds), base);
  return { inputs, embeddings: add(base, multiply(reshape(inputs.gates, ["batch", rows, 1]), change)) };
}

export function embeddingFeeds(ids: Ids, baseline: Ids | undefined, ungated: Ids = []): Feeds {
  const rows = ids.length + ungated.length;
  return {
    sourceIds: integers([...ids, ...ungated], [1, rows]),
    baselineIds: integers([...(baseline ?? ids), ...ungated], [1, rows]),
    baselineScale: floats([...ids.map(() => (baseline ? 1 : 0)), ...ungated.map(() => 1)], [rows, 1]),
  };
}

/** The decoder's states [batch, time, width] by `inputs.gates`. `attendToSource` may add to the `inputs`. */
function gatedDecoder(
  engine: Engine,
  network: EncoderDecoder,
  attendToSource: AttendToSource,
  inputs: Named,
): GatedNetwork["forward"] {
  const [ids, context] = [input(["time"], "int32"), uncached()];
  const states = network.decode(broadcast(ids, ["batch", "time"]), context, attendToSource);
  const { positions, mask } = context;
  return differentiate(engine, { ...inputs, ids, positions, mask }, states, inputs.gates);
}

function decoderFeeds(ids: Ids): Feeds {
  return { ...causalFeeds(ids.length), ids: integers(ids) };
}

export function uncached(): DecoderContext {
  const positions = input([1, "time"], "int32");
  return { positions, keyPositions: positions, mask: input([1, 1, "time", "time"]), extend: (_, rows) => rows };
}
