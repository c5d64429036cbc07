// The attention LSTM encoder-decoder of Luong and others (2015), with the second head of Kiyono and others (2018).
// Sequences are [time, batch, ...], and all the sources of a batch have one length.
import type { LstmSizes } from "../../checkpoint/trained-model.ts";
import type { Tensor } from "../../tensor/graph.ts";
import { lastStep, scan } from "../../tensor/loop.ts";
import * as ops from "../../tensor/ops.ts";
import type { Dim } from "../../tensor/shape.ts";
import { layerNumbers, linear } from "../families/layers.ts";

const { add, broadcast, concat, gather, matmul, multiply, reshape, scalar, sigmoid, softmax, swapAxes, tanh } = ops;

/** The first ids of every vocabulary. */
export const SPECIAL_PIECES = ["<bos>", "<eos>", "<null>"];
export const [BOS, EOS, NULL] = SPECIAL_PIECES.keys();

/** Each gate has matrices of its own, so that no step has to cut a wide result into four. */
const GATES = ["input", "forget", "cell", "output"];

/** Gives a named parameter, which must have the shape. */
export type Parameters = (name: string, shape: readonly number[]) => Tensor;

/** While training, a mask [time, batch, width] for each place where dropout acts. */
export type Dropout = (place: string) => Tensor;

type Side = "source" | "target";

export interface Encoded {
  /** [batch, source, width] */
  memory: Tensor;
  /** The decoder's states, each [batch, width]: the last output, then each layer's hidden state and cell. */
  states: Tensor[];
}

export interface Decoded {
  /** [time, batch, width]: the z from which both heads predict. */
  outputs: Tensor;
  /** [time, batch, 1, source] */
  attention: Tensor;
  /** As in `Encoded`, after each step. The first is `outputs`. */
  states: Tensor[];
}

export function uamNetwork(sizes: LstmSizes, parameter: Parameters, dropout?: Dropout) {
  const { vocabulary, embeddingWidth, width, layers, tied } = sizes;
  const table = (name: string, columns: number): Tensor => parameter(tied ? "embeddings" : name, [vocabulary, columns]);
  const embed = (ids: Tensor, side: Side): Tensor => gather(table(`${side}.embeddings`, embeddingWidth), ids, -2);
  const zeros = (batch: Dim): Tensor => broadcast(scalar(0), [batch, width]);
  const dense = (x: Tensor, name: string): Tensor => linear(x, parameter(name, [width, Number(x.shape.at(-1))]));

  /** What each gate gets from a layer's input. Where the input is known beforehand, this covers all steps at once. */
  const gatesFrom = (x: Tensor, at: string): Tensor[] =>
    GATES.map((gate) => add(dense(x, `${at}.${gate}.weight`), parameter(`${at}.${gate}.bias`, [width])));

  function lstmStep(fromInput: Tensor[], recurrent: Tensor, cell: Tensor, at: string): [Tensor, Tensor] {
    const [input, forget, candidate, output] = GATES.map((gate, i) =>
      add(fromInput[i], dense(recurrent, `${at}.${gate}.recurrent`)),
    );
    const nextCell = add(multiply(sigmoid(forget), cell), multiply(sigmoid(input), tanh(candidate)));
    return [multiply(sigmoid(output), tanh(nextCell)), nextCell];
  }

  /** The two directions do not mix between layers. */
  function read(embeddings: Tensor, direction: "forward" | "backward"): { top: Tensor; finals: Tensor[] } {
    const reverse = direction === "backward";
    const finals: Tensor[] = [];
    let top = embeddings;
    for (const layer of layerNumbers(layers)) {
      const at = `encoder.${direction}.${layer}`;
      const steps = scan({
        initial: [zeros(top.shape[1]), zeros(top.shape[1])],
        sequences: gatesFrom(dropout && layer > 0 ? multiply(top, dropout(at)) : top, at),
        reverse,
        step([hidden, cell], fromInput) {
          const next = lstmStep(fromInput, hidden, cell, at);
          return { next, outputs: next };
        },
      });
      finals.push(...steps.map((each) => lastStep(each, reverse)));
      top = steps[0];
    }
    return { top, finals };
  }

  return {
    embed,

    encode(embeddings: Tensor): Encoded {
      const [forward, backward] = [read(embeddings, "forward"), read(embeddings, "backward")];
      return {
        memory: swapAxes(add(forward.top, backward.top), -3, -2),
        states: [zeros(embeddings.shape[1]), ...forward.finals.map((state, i) => add(state, backward.finals[i]))],
      };
    },

    /** `mask` [1, 1, source] is added to the attention scores. */
    decode(ids: Tensor, { memory, states }: Encoded, mask?: Tensor): Decoded {
      const batch = ids.shape[1];
      const upperLayers = layerNumbers(layers).slice(1);
      const masks = dropout ? upperLayers.map((layer) => dropout(`decoder.${layer}`)) : [];
      const [attention, ...steps] = scan({
        initial: states,
        sequences: [...gatesFrom(embed(ids, "target"), "decoder.0"), ...masks],
        step([lastOutput, ...before], slices) {
          // Input feeding: the first layer also reads the last step's output.
          const after: Tensor[] = lstmStep(slices, concat([lastOutput, before[0]], -1), before[1], "decoder.0");
          for (const layer of upperLayers) {
            const [at, below] = [`decoder.${layer}`, after[2 * layer - 2]];
            const fromBelow = gatesFrom(dropout ? multiply(below, slices[GATES.length + layer - 1]) : below, at);
            after.push(...lstmStep(fromBelow, before[2 * layer], before[2 * layer + 1], at));
          }
          const top = after[2 * layers - 2];
          const query = reshape(dense(top, "attention.query"), [batch, 1, width]);
          const scores = matmul(query, memory, { transposeB: true });
          const weights = softmax(mask ? add(scores, mask) : scores);
          const context = reshape(matmul(weights, memory), [batch, width]);
          const next = [tanh(dense(concat([top, context], -1), "attention.output")), ...after];
          return { next, outputs: [weights, ...next] };
        },
      });
      return { outputs: steps[0], attention, states: steps };
    },

    /** Over the next target token or, from UAM's head, over the source token that the step uses. */
    logits(z: Tensor, side: Side): Tensor {
      // With one matrix for both heads, a null step could not predict <null> and a source token at once.
      const outputs = tied && side === "source" ? add(z, dense(z, "source.head.adapter")) : z;
      // The bias is one more column, since adding it, and summing its gradient, would each be a pass over all logits.
      const bias = reshape(parameter(`${side}.head.bias`, [vocabulary]), [vocabulary, 1]);
      const ones = broadcast(scalar(1), outputs.shape.with(-1, 1));
      return linear(concat([outputs, ones], -1), concat([table(`${side}.head.weight`, width), bias], -1));
    },
  };
}

/** The ids of `<eos>` and `<null>`. */
export type Padding = Record<"end" | "null", number>;

/** The summary's tokens, `<eos>`, and then `<null>` until there is a step for each token of the source. */
export function paddedWithNulls(
  summary: readonly number[],
  sourceLength: number,
  ids: Padding = { end: EOS, null: NULL },
): number[] {
  return [...summary, ids.end, ...Array<number>(Math.max(0, sourceLength - summary.length - 1)).fill(ids.null)];
}
