import type { Tokenizer } from "../checkpoint/tokenizer.ts";
import { SumscopeError } from "../errors.ts";

/** Models of one family differ by a few special tokens. Unrelated ones share far less than this. */
const LEAST_SHARED = 0.9;

export interface Vocabulary {
  name: string;
  tokenizer: Tokenizer;
  vocabularySize: number;
}

/** Another model's ids and the summarizer's, matched by token string. An id without a match maps to -1. */
export interface VocabularyMap {
  toOwn: Int32Array;
  toOther: Int32Array;
}

const mappings = new WeakMap<Tokenizer, VocabularyMap>();

/** Each other model is loaded for one summarizer, so its mapping is built once. */
export function matchVocabularies(own: Vocabulary, other: Vocabulary): VocabularyMap {
  const mapping = mappings.get(other.tokenizer) ?? { toOwn: idsIn(own, other), toOther: idsIn(other, own) };
  mappings.set(other.tokenizer, mapping);
  const named = Math.min(own.vocabularySize, own.tokenizer.pieces.length);
  const shared = mapping.toOther.subarray(0, named).filter((id) => id >= 0).length / named;
  if (shared < LEAST_SHARED) {
    throw new SumscopeError(
      `The vocabulary of ${other.name} cannot be matched to that of ${own.name}: it has only ` +
        `${Math.floor(100 * shared)}% of its tokens. Name a model with the same tokenizer.`,
    );
  }
  return mapping;
}

/** For each id of `from`, the id of the same string in `to`. Rows that pad the output layer match by number. */
function idsIn(to: Vocabulary, from: Vocabulary): Int32Array {
  return new Int32Array(from.vocabularySize).map((_, id) => {
    const piece: string | undefined = from.tokenizer.pieces[id];
    const match = piece === to.tokenizer.pieces[id] ? id : to.tokenizer.idOf(piece);
    return match !== undefined && match < to.vocabularySize ? match : -1;
  });
}
