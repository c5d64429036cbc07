// Text normalisation that remembers where each character came from, so that tokens can be given offsets.
import { SumscopeError } from "../errors.ts";
import { type Step, stepsOf } from "./tokenizer-definition.ts";

/** The normalised text in UTF-8. Byte i came from `original.slice(starts[i], ends[i])`. */
export interface Normalized {
  bytes: Buffer;
  starts: number[];
  ends: number[];
}

/** Letters that compose into one, though none is a mark: the jamo of a Hangul syllable, and Kirat Rai's vowel signs. */
const SYLLABLE =
  /[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?|[\uac00-\ud7a3][\u11a8-\u11c2]|[\u{16d63}\u{16d67}\u{16d69}][\u{16d67}\u{16d68}]{1,2}/u;
/** Sorting marks takes quadratic time, so a flood of them is cut up. */
const MARKS = /(?:\p{Grapheme_Extend}|\p{Mc}|\p{Emoji_Modifier}|\u200d){0,255}/u;
/** A character with all that combines with it. */
const CLUSTER = new RegExp(String.raw`\r\n|\p{Cc}|(?:${SYLLABLE.source}|.)${MARKS.source}`, "gsu");

const SPACE_RULES = [" {2,}", String.raw`\s{2,}|[\n\r\t]`];

/** The blocks of Chinese characters, each of which BERT takes as a word. */
const HAN =
  /[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\u{20000}-\u{2a6df}\u{2a700}-\u{2b81f}\u{2b920}-\u{2ceaf}\u{2f800}-\u{2fa1f}]/gu;

type Rewrite = (cluster: string) => string;

/** A tokenizer that `marksSpaces` cannot tell its mark in a text from a space. */
export function createNormalizer(config: Step | null | undefined, marksSpaces: boolean): (text: string) => Normalized {
  const rewrites = stepsOf(config).flatMap(rewritesOf);
  const unit = rewrites.length > 0 ? CLUSTER : /./gsu;
  return (text) => {
    const parts: string[] = [];
    const [starts, ends]: number[][] = [[], []];
    for (const { 0: original, index } of text.matchAll(unit)) {
      const part = rewrites.reduce(
        (cluster, rewrite) => rewrite(cluster),
        marksSpaces ? original.replace("▁", " ") : original,
      );
      parts.push(part);
      for (let bytes = Buffer.byteLength(part); bytes > 0; bytes--) {
        starts.push(index);
        ends.push(index + original.length);
      }
    }
    return { bytes: Buffer.from(parts.join("")), starts, ends };
  };
}

function rewritesOf(config: Step): Rewrite[] {
  const { type, precompiled_charsmap, pattern } = config;
  if (type === "Precompiled") return precompiled_charsmap ? [precompiled(precompiled_charsmap)] : [];
  if (/^NFK?[CD]$/.test(type)) return [(cluster) => cluster.normalize(type)];
  if (type === "Lowercase") return [(cluster) => cluster.toLowerCase()];
  if (type === "BertNormalizer") return [asBertReads(config)];
  // These only tidy spaces in SentencePiece models, whose text is split at white space anyway.
  if (type === "Strip" || (type === "Replace" && SPACE_RULES.includes(pattern?.Regex ?? ""))) return [];
  // These mark spaces, which the tokenizer does once the offsets are known.
  if (type === "Prepend" || (type === "Replace" && pattern?.String === " ")) return [];
  throw new SumscopeError(`The tokenizer's normalizer "${type}" is not supported.`);
}

/** Drops control characters, turns all white space into spaces, and may drop accents and case. */
function asBertReads({ lowercase, strip_accents, handle_chinese_chars }: Step): Rewrite {
  return (cluster) => {
    let text = cluster.replace(/(?![\t\n\r])[\p{Cc}\p{Cf}\p{Co}\p{Cs}\ufffd]/gu, "").replace(/\p{White_Space}/gu, " ");
    if (handle_chinese_chars) text = text.replace(HAN, " $& ");
    if (strip_accents ?? lowercase) text = text.normalize("NFD").replace(/\p{Mn}/gu, "");
    return lowercase ? text.toLowerCase() : text;
  };
}

/**
 * SentencePiece's table of replacements: a double-array trie over UTF-8 bytes, whose leaves point into a list of
 * strings that each end in a zero byte. As in the `tokenizers` crate, a short cluster is tried whole, then each of
 * its characters, and the shortest match wins.
 */
function precompiled(base64: string): Rewrite {
  const table = Buffer.from(base64, "base64");
  const replacements = table.subarray(4 + table.readUInt32LE(0));
  const unitAt = (place: number): number => table.readUInt32LE(4 + 4 * place);
  const offsetOf = (unit: number): number => (unit >>> 10) << ((unit & 0x200) >>> 6);

  function replacementFor(text: string): string | undefined {
    let place = offsetOf(unitAt(0));
    for (const byte of Buffer.from(text)) {
      const unit = unitAt(place ^ byte);
      if (byte === 0 || (unit & 0x800000ff) !== byte) return undefined;
      place ^= byte ^ offsetOf(unit);
      if (unit & 0x100) {
        const start = unitAt(place) & 0x7fffffff;
        return replacements.toString("utf8", start, replacements.indexOf(0, start));
      }
    }
    return undefined;
  }

  return (cluster) =>
    (Buffer.byteLength(cluster) < 6 ? replacementFor(cluster) : undefined) ??
    Array.from(cluster, (character) => replacementFor(character) ?? character).join("");
}
