// How alike the tokens of two texts are, by the cosines of an encoder's vectors.
import type { CanEncode, EncoderInput } from "../models/capabilities.ts";
import type { ModelPool } from "../models/pool.ts";
import type { Floats } from "../tensor/array.ts";
import type { Tensor } from "../tensor/graph.ts";
import { divide, input, matmul, multiply, sqrt, sum } from "../tensor/ops.ts";

/** The share of a pool's working memory that remembered vectors may take. */
const REMEMBERED = 0.25;

/** For each reference, the cosines [summary's tokens, reference's tokens]. */
export type Similarity = (summary: EncoderInput, references: readonly EncoderInput[]) => Promise<Float32Array[]>;

/** Each text is read by itself. The latest references' vectors are kept, since every system is held to the same ones. */
export function tokenSimilarity(encoder: CanEncode, layer: number, { engine, memory }: ModelPool): Similarity {
  const [a, b] = ["rows", "columns"].map((tokens) => input([tokens, encoder.width]));
  const cosines = matmul(unitLength(a), unitLength(b), { transposeB: true });
  const program = engine.program({ inputs: { a, b }, outputs: { cosines } });
  const remembered = new Map<string, Floats>();
  let bytes = 0;

  function remember(key: string, vectors: Floats): void {
    if (!remembered.delete(key)) bytes += vectors.data.byteLength;
    remembered.set(key, vectors);
    for (const [oldest, { data }] of remembered) {
      if (bytes <= REMEMBERED * memory) return;
      remembered.delete(oldest);
      bytes -= data.byteLength;
    }
  }

  return async (summary, references) => {
    const texts = new Map([summary, ...references].map((text) => [keyOf(text), text]));
    const vectors = new Map([...texts.keys()].map((key) => [key, remembered.get(key)]));
    const unread = [...texts].filter(([key]) => !vectors.get(key));
    const outputs = await encoder.run(
      unread.map(([, text]) => text),
      { layers: [layer] },
    );
    for (const [i, [key]] of unread.entries()) vectors.set(key, outputs[i].states[0]);

    const vectorsOf = (text: EncoderInput): Floats => vectors.get(keyOf(text)) as Floats;
    const results: Float32Array[] = [];
    for (const reference of references) {
      remember(keyOf(reference), vectorsOf(reference));
      results.push((await program.run({ a: vectorsOf(summary), b: vectorsOf(reference) })).cosines.data);
    }
    return results;
  };
}

const keyOf = ({ ids }: EncoderInput): string => ids.join();

const unitLength = (x: Tensor): Tensor => divide(x, sqrt(sum(multiply(x, x), -1)));
