// How alike the words of a pair are, once an encoder has read both of its texts in one pass.
import type { CanEncode, InputToken } from "../../models/capabilities.ts";
import { centred, meanOf } from "../../scoring/vectors.ts";
import { dot } from "../../stats/describe.ts";
import { type Floats, rowOf } from "../../tensor/array.ts";
import { splitWords } from "../../text/words.ts";
import { coreOf, tokensByWord } from "../task.ts";
import { type Pair, type ReadWord, textOf } from "./pairs.ts";

/** [summary's words, source's words] */
export type Grid = number[][];

/** The layers that are compared, as shares of the encoder's depth. */
const DEPTHS = [5 / 12, 8 / 12];

/** A grid for each of `DEPTHS`. */
export async function cosinesOf(encoder: CanEncode, { source, summary }: Pair): Promise<Grid[]> {
  const input = encoder.tokenize(textOf(source), textOf(summary));
  const layers = DEPTHS.map((depth) => Math.round(depth * encoder.layers));
  const [{ states }] = await encoder.run([input], { layers });
  const positions = [source, summary].flatMap((words, side) => positionsOf(words, input.tokens[side]));
  return states.map((layer) => gridOf(layer, positions, source.length));
}

/** Punctuation at a word's ends is left out, or any two words before a comma would be alike. */
function positionsOf(read: readonly ReadWord[], tokens: readonly InputToken[]): number[][] {
  const words = splitWords(textOf(read));
  return tokensByWord(words, tokens).map((own, k) => {
    const { text, start } = words[k];
    const core = coreOf(text);
    const inside = own.filter((i) => core && tokens[i].end > start + core.start && tokens[i].start < start + core.end);
    return (inside.length > 0 ? inside : own).map((i) => tokens[i].position);
  });
}

function gridOf(states: Floats, positions: readonly number[][], sourceWords: number): Grid {
  const width = states.shape[1];
  const statesAt = (rows: number[]): Float32Array[] => rows.map((row) => rowOf(states, row));
  const means = positions.map((own) => meanOf(statesAt(own), width));
  // All of an encoder's states lean one way, by an amount that differs between encoders.
  const centre = meanOf(means, width);
  const vectors = means.map((mean) => centred(mean, centre));
  const source = vectors.slice(0, sourceWords);
  return vectors.slice(sourceWords).map((vector) => source.map((other) => dot(vector, other)));
}
