// UAM's head for a pre-trained summarizer. Its output layer is the summarizer's own embeddings, so it knows every token
// of the vocabulary, and only a small adapter is learned.
import type { Weights } from "../../checkpoint/weights.ts";
import { floats, rowsOf, stack } from "../../tensor/array.ts";
import type { Engine } from "../../tensor/engine.ts";
import type { Tensor } from "../../tensor/graph.ts";
import { add, divide, exp, input, multiply, softmax, sqrt, subtract, sum, tanh } from "../../tensor/ops.ts";
import { linear } from "../families/layers.ts";
import type { Summarizer } from "../summarizer.ts";
import { type Padding, type Parameters, paddedWithNulls } from "./network.ts";

/** Cosines are multiplied by this at first, which makes a softmax over them sharp but not yet one-hot. */
const FIRST_SCALE = 10;
/**
 * The loss is content with any token of the source, so a free adapter learns to ignore the written token, and then
 * aligns worse than before it was fitted. This bound keeps the state to a correction.
 */
const LARGEST_GAIN = 2;

export interface HeadInputs {
  /** [..., width]: each step's decoder state. */
  states: Tensor;
  /** [..., width]: the embedding of the token that each step writes. */
  written: Tensor;
  /** [tokens, width]: the embeddings of the tokens to choose among. */
  candidates: Tensor;
  /** [..., 1]: for a head with learned null steps, 1 at the summary's steps and 0 from its end on. */
  inSummary?: Tensor;
}

/** Each step's logits over the candidates. Parameters start at 0. */
export function sourceLogits(parameter: Parameters, { states, written, candidates, inSummary }: HeadInputs): Tensor {
  const width = Number(states.shape.at(-1));
  const gains = multiply(tanh(parameter("gains", [width])), LARGEST_GAIN);
  const scale = multiply(exp(parameter("scale", [1])), FIRST_SCALE);
  let query = multiply(add(unit(written), multiply(unit(states), gains)), scale);
  if (inSummary) {
    // A step that writes no word has only its state to go by.
    const byState = linear(unit(states), parameter("null.adapter", [width, width]));
    query = add(byState, multiply(inSummary, subtract(query, byState)));
  }
  return linear(query, unit(candidates));
}

export function unit(x: Tensor): Tensor {
  return divide(x, sqrt(add(sum(multiply(x, x), -1), 1e-12)));
}

/** A pre-trained vocabulary has no `<null>`. The padding token, which no summary holds, is fed in its place. */
export function paddingTokensOf({ generation, fillerToken }: Pick<Summarizer, "generation" | "fillerToken">): Padding {
  return { end: generation.endTokens[0], null: fillerToken };
}

/** The summarizer with a head on it. It writes and scores as before. */
export function withHead(base: Summarizer, weights: Weights, engine: Engine, learnedNulls: boolean): Summarizer {
  const rows = (name: string): Tensor => input([name, base.width]);
  const inputs = { states: rows("steps"), written: rows("steps"), candidates: rows("tokens") };
  const inSummary = input(["steps", 1]);
  const program = engine.program({
    inputs: { ...inputs, inSummary },
    outputs: { predicted: softmax(sourceLogits(weights.get, learnedNulls ? { ...inputs, inSummary } : inputs)) },
  });

  return {
    ...base,
    uam: {
      learnedNulls,
      async predict(frame, summary) {
        const source = frame.ids.slice(frame.content.start, frame.content.end);
        const tokens = [...new Set(source)];
        const labels = learnedNulls
          ? paddedWithNulls(summary, source.length, paddingTokensOf(base)).slice(0, base.maxSummaryTokens)
          : summary;
        const steps = [...labels.keys()];
        const [states] = await base.states([{ input: frame, summary: labels, steps }]);
        const flags = steps.map((step) => Number(step < summary.length));
        const { predicted } = await program.run({
          states: stack(states),
          written: await base.embeddings(labels),
          candidates: await base.embeddings(tokens),
          inSummary: floats(flags, [steps.length, 1]),
        });
        const places = source.map((id) => tokens.indexOf(id));
        const counts = new Float32Array(tokens.length);
        for (const place of places) counts[place]++;
        const rows = rowsOf(predicted);
        // A null step predicts a mixture of what is left, in which a token weighs as often as it occurs. Unless its
        // occurrences shared that weight, every null step would pick the commonest token.
        const nulls = learnedNulls
          ? rows.splice(summary.length + 1).map((row) => row.map((share, token) => share / counts[token]))
          : [leftOver(rows, counts)];
        return [...rows, ...nulls].map((row) => Float32Array.from(places, (place) => row[place]));
      },
    },
  };
}

/** What every null step of a frozen model predicts: the source's tokens, in proportion to what the written steps have left of each. */
function leftOver(steps: readonly Float32Array[], counts: Float32Array): Float32Array {
  const left = counts.map((count, token) => Math.max(0, count - steps.reduce((used, row) => used + row[token], 0)));
  const total = left.reduce((a, b) => a + b) || 1;
  return left.map((amount) => amount / total);
}
