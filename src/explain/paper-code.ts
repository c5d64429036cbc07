import { RELEASED_METHODS } from "../attribution/paper-code.ts";
import type { PlacedToken, Tokenizer } from "../checkpoint/tokenizer.ts";
import { option, UsageError } from "../errors.ts";
import type { CanDifferentiate, CanFrame, CanScore, Model } from "../models/capabilities.ts";
import { type Frame, reframe } from "../models/frame.ts";
import { type Distribution, probabilities } from "../scoring/distribution.ts";
import type { VocabularyMap } from "../scoring/vocabulary.ts";
import { splitSentences } from "../text/sentences.ts";
import type { Span } from "../text/span.ts";
import type { Document, Preset } from "./preset.ts";

const MOST_SENTENCES = 15;
const MOST_TOKENS_A_SENTENCE = 70;
const ENOUGH_TOKENS = 600;
const SHORTENED_TOKENS = 500;

/** The method as its authors' code runs it, less the accidents that docs/explain.md lists. */
export function releasedPreset(model: CanFrame & CanScore & CanDifferentiate): Preset {
  const newline = pieceId(model, "Ċ");
  pieceId(model, "<s>");
  return {
    scorer: (summarizer) => summarizer.startingWith([pieceId(summarizer, "<s>")]),
    document: (source, sentences = splitSentences(source)) => releasedDocument(model, source, sentences, newline),
    shorten,
    generation: { numBeams: 10, maxLength: 50, earlyStopping: true },
    infilling: { afterMask: ["Ġ"], whenEmpty: ["<s>"] },
    clean: createCleaner(model.tokenizer, model.vocabularySize),
    restartsProbes: false,
    fusesAnyMode: true,
    ranksSentences: true,
    methods: RELEASED_METHODS,
    defaults: { pairs: "all", steps: 40 },
  };
}

function pieceId({ name, tokenizer, layers }: Model & CanDifferentiate, piece: string): number {
  const id = tokenizer.idOf(piece);
  if (id !== undefined && layers.includes("encoder")) return id;
  throw new UsageError(
    `The released preset needs a BART summarizer, which ${name} is not. Use ${option("preset", "plain")}.`,
  );
}

/** Sentences are tokenized one by one, cut to length, and joined by line breaks. */
function releasedDocument(model: Model & CanFrame, source: string, all: Span[], newline: number): Document {
  const empty = model.frame("");
  const kept: PlacedToken[][] = [];
  let [count, truncated] = [0, false];
  for (const { start, end } of all.slice(0, MOST_SENTENCES)) {
    const room = model.maxSourceTokens - empty.ids.length - count - kept.length;
    if (count > ENOUGH_TOKENS || room < 1) break;
    const whole = model.tokenizer.encode(source.slice(start, end));
    const tokens = whole.slice(0, Math.min(room, MOST_TOKENS_A_SENTENCE));
    kept.push(tokens.map((token) => ({ id: token.id, start: start + token.start, end: start + token.end })));
    count += tokens.length;
    truncated ||= tokens.length < whole.length;
  }
  const excerpt = (chosen: readonly number[]): Frame => {
    const joined = chosen.flatMap((i) => [{ id: newline, start: all[i].start, end: all[i].start }, ...kept[i]]);
    return reframe(empty, joined.slice(1), truncated || kept.length < all.length);
  };
  return {
    frame: excerpt([...kept.keys()]),
    sentences: kept.map((tokens, i) => ({ start: all[i].start, end: tokens[tokens.length - 1].end })),
    excerpt,
    abridged: excerpt,
  };
}

/** The first 500 ids, which loses the closing token. The last id takes its place as one that is never perturbed. */
function shorten(frame: Frame): Frame {
  if (frame.ids.length <= SHORTENED_TOKENS) return frame;
  return {
    ids: frame.ids.slice(0, SHORTENED_TOKENS),
    offsets: frame.offsets.slice(0, SHORTENED_TOKENS),
    content: { start: frame.content.start, end: SHORTENED_TOKENS - 1 },
    truncated: true,
  };
}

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
