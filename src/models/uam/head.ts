// UAM's head for a frozen summarizer. Its output layer is the summarizer's own embeddings, so it knows every token of
// the vocabulary, and only a small adapter is learned.
import type { Weights } from "../../checkpoint/weights.ts";
import { type Floats, rowsOf, stack } from "../../tensor/array.ts";
import type { Engine } from "../../tensor/engine.ts";
import type { Tensor } from "../../tensor/graph.ts";
import { add, divide, exp, input, multiply, softmax, sqrt, sum, tanh } from "../../tensor/ops.ts";
import { linear } from "../families/layers.ts";
import type { Summarizer } from "../summarizer.ts";
import type { Parameters } from "./network.ts";

/** Cosines are multiplied by this at first, which makes a softmax over them sharp but not yet one-hot. */
const FIRST_SCALE = 10;
/**
 * The loss is content with any token of the source, so a free adapter learns to ignore the written token, and then
 * aligns worse than before it was fitted. This bound keeps the state to a correction.
 */
const LARGEST_GAIN = 2;

/** `states` and `written` are [..., width]: a step's decoder state, and the embedding of the token that it writes. */
export type HeadInputs = Record<"states" | "written" | "candidates", Tensor>;

/** For each step, a distribution over `candidates` [tokens, width], which are embeddings. Parameters start at 0. */
export function predictSource(parameter: Parameters, { states, written, candidates }: HeadInputs): Tensor {
  const gains = multiply(tanh(parameter("gains", [Number(states.shape.at(-1))])), LARGEST_GAIN);
  const query = add(unit(written), multiply(unit(states), gains));
  const scale = multiply(exp(parameter("scale", [1])), FIRST_SCALE);
  return softmax(linear(multiply(query, scale), unit(candidates)));
}

function unit(x: Tensor): Tensor {
  return divide(x, sqrt(add(sum(multiply(x, x), -1), 1e-12)));
}

/** The summarizer with a head on it. It writes and scores as before. */
export function withHead(base: Summarizer, weights: Weights, engine: Engine): Summarizer {
  const rows = (name: string): Tensor => input([name, base.width]);
  const inputs = { states: rows("steps"), written: rows("steps"), candidates: rows("tokens") };
  const program = engine.program({ inputs, outputs: { predicted: predictSource(weights.get, inputs) } });

  return {
    ...base,
    uam: {
      learnedNulls: false,
      async predict(frame, summary) {
        const source = frame.ids.slice(frame.content.start, frame.content.end);
        const tokens = [...new Set(source)];
        const [states] = await base.states([{ input: frame, summary, steps: [...summary.keys()] }]);
        const [written, candidates] = [await base.embeddings(summary), await base.embeddings(tokens)];
        const { predicted } = await program.run({ states: stack(states), written, candidates });
        const places = source.map((id) => tokens.indexOf(id));
        return [...rowsOf(predicted), leftOver(predicted, places)].map((row) =>
          Float32Array.from(places, (place) => row[place]),
        );
      },
    },
  };
}

/** What every null step predicts: the source's tokens, in proportion to what the written steps have left of each. */
function leftOver(predicted: Floats, places: readonly number[]): Float32Array {
  const counts = new Float32Array(predicted.shape[1]);
  for (const place of places) counts[place]++;
  const steps = rowsOf(predicted);
  const left = counts.map((count, token) => Math.max(0, count - steps.reduce((used, row) => used + row[token], 0)));
  const total = left.reduce((a, b) => a + b) || 1;
  return left.map((amount) => amount / total);
}
