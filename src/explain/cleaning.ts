import type { Tokenizer } from "../checkpoint/tokenizer.ts";
import { type Distribution, probabilities } from "../scoring/distribution.ts";
import type { VocabularyMap } from "../scoring/vocabulary.ts";

const TEMPERATURE = 0.5;
const FLOOR = 1e-4;

/**
 * What the released code does to a distribution before it takes a distance: sharpen it, drop the mask token and the
 * full stop, count a word the same with or without its space, cut off the tail, and renormalise.
 */
export function createCleaner(
  tokenizer: Pick<Tokenizer, "pieces" | "idOf">,
  size: number,
): (logProbs: Float32Array, mapping?: VocabularyMap) => Distribution {
  const destinations = new Int32Array(size).map((_, id) => {
    const piece = tokenizer.pieces[id] ?? "";
    if (piece === "." || piece === "<mask>") return -1;
    const bare = piece.startsWith("Ġ") ? tokenizer.idOf(piece.slice(1)) : undefined;
    return bare !== undefined && bare < size ? bare : id;
  });

  return (logProbs, mapping) => {
    const sharpened = probabilities(logProbs, TEMPERATURE, mapping);
    const cleaned = new Float32Array(size);
    for (let id = 0; id < size; id++) if (destinations[id] >= 0) cleaned[destinations[id]] += sharpened[id];
    let total = 0;
    for (let id = 0; id < size; id++) {
      cleaned[id] = Math.max(0, cleaned[id] - FLOOR);
      total += cleaned[id];
    }
    // Nothing rises above the floor when a model is sure of a full stop, so that is what it is taken to predict.
    if (total === 0) cleaned[tokenizer.idOf(".") ?? 0] = 1;
    else for (let id = 0; id < size; id++) cleaned[id] /= total;
    return cleaned;
  };
}
