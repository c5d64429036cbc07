// A paraphrase shares few words with its evidence. A model's word embeddings say which words of the source are close.
import type { CanEncode } from "../models/capabilities.ts";
import { centred, meanOf } from "../scoring/vectors.ts";
import { dot } from "../stats/describe.ts";
import type { Term } from "../text/terms.ts";
import type { Synonym } from "./passages.ts";
import type { SourceIndex } from "./source-index.ts";

const NEAREST = 3;
/** Cosines of centred embeddings are low: "billed" has 0.24 with "invoiced", and unrelated words about 0.1. */
const COSINES = { least: 0.17, full: 0.4 };

export type FindSynonyms = (words: readonly string[]) => Promise<Synonym[][]>;

/** The source's words are embedded at the first call. */
export function synonymFinder(encoder: CanEncode, source: SourceIndex): FindSynonyms {
  let vocabulary: ReturnType<typeof embedVocabulary> | undefined;
  return async (words) => {
    if (words.length === 0) return [];
    vocabulary ??= embedVocabulary(encoder, source);
    const { terms, vectors, centre } = await vocabulary;
    return (await embed(encoder, words)).map((raw) => {
      const vector = centred(raw, centre);
      return terms
        .map((term, i) => ({ term, cosine: dot(vector, vectors[i]) }))
        .filter(({ cosine }) => cosine >= COSINES.least)
        .sort((a, b) => b.cosine - a.cosine)
        .slice(0, NEAREST)
        .map(({ term, cosine }) => ({ term, share: Math.min(1, cosine / COSINES.full) }));
    });
  };
}

async function embedVocabulary(
  encoder: CanEncode,
  { text, sentences }: SourceIndex,
): Promise<{ terms: Term[]; vectors: Float32Array[]; centre: Float32Array }> {
  const spellings = new Map<string, { term: Term; word: string }>();
  for (const { start, terms } of sentences) {
    for (const term of terms) {
      if (!term.isContent || term.figure || spellings.has(term.keys[0])) continue;
      spellings.set(term.keys[0], { term, word: text.slice(start + term.start, start + term.end) });
    }
  }
  const raw = await embed(
    encoder,
    Array.from(spellings.values(), ({ word }) => word),
  );
  const centre = meanOf(raw, encoder.width);
  return {
    terms: Array.from(spellings.values(), ({ term }) => term),
    vectors: raw.map((vector) => centred(vector, centre)),
    centre,
  };
}

/** The mean embedding of each word's tokens. */
async function embed(encoder: CanEncode, words: readonly string[]): Promise<Float32Array[]> {
  const { width, maxTokens, tokenizer } = encoder;
  const pieces = words.map((word) => {
    // Most words are one token, and looking that up is far quicker than segmenting.
    const whole = tokenizer.idOf(`▁${word}`);
    return whole === undefined ? tokenizer.encode(` ${word}`).map(({ id }) => id) : [whole];
  });
  const distinct = [...new Set(pieces.flat())];
  const rows = new Map<number, Float32Array>();
  for (let from = 0; from < distinct.length; from += maxTokens) {
    const ids = distinct.slice(from, from + maxTokens);
    const [{ states }] = await encoder.run([{ ids, types: ids.map(() => 0) }], { layers: [0] });
    for (const [row, id] of ids.entries()) rows.set(id, states[0].data.subarray(row * width, (row + 1) * width));
  }
  const vectorsOf = (ids: number[]): Float32Array[] => ids.map((id) => rows.get(id) as Float32Array);
  return pieces.map((ids) => meanOf(vectorsOf(ids), width));
}
