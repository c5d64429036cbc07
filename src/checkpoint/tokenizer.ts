import { type Span, trimSpan } from "../text/span.ts";
import { createNormalizer, type Normalized } from "./normalize.ts";
import { createSegmenter } from "./segmenter.ts";
import type { TokenizerDefinition } from "./tokenizer-definition.ts";

/**
 * A token and its place in a text. The space before a word is left out, unless the token is only white space.
 * Tokens that share one character, as an emoji's bytes do, each span all of it.
 */
export interface PlacedToken extends Span {
  id: number;
}

const KINDS = { Unigram: "unigram", WordPiece: "word-piece" } as const;

/** BERT's rule for words: each mark of punctuation is one, and so is each symbol in ASCII. */
const BERT_WORDS = /[^ \p{P}$+<=>^`|~]+|[^ ]/gu;

const SPACE = 0x20;
/** How SentencePiece writes a byte of a character that it lacks. */
const BYTE_PIECE = /^<0x([0-9A-F]{2})>$/;

/** Byte-level BPE writes printable Latin-1 bytes as themselves, and the others as code points from 256 on. */
const UNPRINTABLE_BYTES = [...Array(256).keys()].filter(
  (byte) => byte < 33 || (byte > 126 && byte < 161) || byte === 173,
);

/** Turns text into tokens and back, with offsets. Text never yields a control token, however it is spelt. */
export class Tokenizer {
  /** Each token's string in the vocabulary, by id. */
  readonly pieces: readonly string[];
  /** The special tokens that Transformers puts before a text. */
  readonly opening: readonly number[];
  readonly kind: "byte-level" | "byte-fallback" | "unigram" | "word-piece";
  private readonly ids: Map<string, number>;
  private readonly added: Set<string>;
  private readonly special: Set<number>;
  private readonly unknown: number | undefined;
  private readonly normalize: (text: string) => Normalized;
  private readonly splitAtAdded: (text: string) => Section[];
  private segmenter: ((text: string) => string[]) | undefined;

  constructor(readonly definition: TokenizerDefinition) {
    const { model, added_tokens, normalizer } = definition;
    this.kind = model.type !== "BPE" ? KINDS[model.type] : model.byte_fallback ? "byte-fallback" : "byte-level";
    this.opening = definition.opening ?? [];
    this.unknown = model.type === "Unigram" ? model.unk_id : undefined;
    this.ids = new Map(
      model.type === "Unigram" ? model.vocab.map(([piece], id) => [piece, id]) : Object.entries(model.vocab),
    );
    for (const { id, content } of added_tokens) this.ids.set(content, id);
    const pieces: string[] = [];
    for (const [piece, id] of this.ids) pieces[id] = piece;
    this.pieces = pieces;
    this.added = new Set(added_tokens.map(({ content }) => content));
    this.special = new Set(added_tokens.filter(({ special }) => special).map(({ id }) => id));
    this.splitAtAdded = splitterAt(added_tokens.filter(({ special, separator }) => separator || !special));
    this.normalize = createNormalizer(normalizer, this.kind === "byte-fallback");
  }

  idOf(piece: string): number | undefined {
    return this.ids.get(piece);
  }

  isSpecial(id: number): boolean {
    return this.special.has(id);
  }

  /** A text that `continues` follows a special token, where some tokenizers put no space before it. */
  encode(text: string, continues = false): PlacedToken[] {
    // Added tokens are found first, since normalizing may change them, as it does a line break.
    return this.splitAtAdded(text).flatMap(({ start, end, id }) => {
      if (id !== undefined) return { id, ...withoutSpaces(text, { start, end }) };
      const tokens = this.encodePlain(text.slice(start, end), continues || start > 0);
      return tokens.map((token) => ({ id: token.id, start: start + token.start, end: start + token.end }));
    });
  }

  private encodePlain(text: string, continues: boolean): PlacedToken[] {
    const { bytes, starts, ends } = this.normalize(text);
    const tokens: PlacedToken[] = [];
    let cursor = 0;
    for (const [piece, spelling] of this.segment(bytes.toString(), continues)) {
      // The spaces that BERT puts around a Chinese character come from that character, so no token may start at one.
      while (this.kind === "word-piece" && bytes[cursor] === SPACE) cursor++;
      while (this.kind === "byte-level" && this.lacksByte(bytes[cursor]) && bytes[cursor] !== spelling[0]) cursor++;
      const from = cursor;
      cursor = advance(bytes, cursor, spelling, this.kind === "unigram");
      const start = starts[from] ?? text.length;
      const span = withoutSpaces(text, { start, end: cursor > from ? ends[cursor - 1] : start });
      const id = this.ids.get(piece) ?? this.unknown;
      const previous = tokens.at(-1);
      if (id === this.unknown && previous && previous.id === id) previous.end = span.end;
      else if (id !== undefined) tokens.push({ id, ...span });
    }
    return tokens;
  }

  /** A template's text and the ids of the special tokens spelt in it, in turn. Text comes first and last. */
  splitAtSpecials(template: string): (string | number)[] {
    const split = splitterAt(this.definition.added_tokens.filter(({ special }) => special));
    return split(template).map(({ start, end, id }) => id ?? template.slice(start, end));
  }

  /** The text of generated tokens, without white space at its ends. Special tokens leave no text. */
  decode(ids: readonly number[]): { text: string; tokens: PlacedToken[] } {
    const parts = ids.map((id) => {
      const piece = this.pieces[id] ?? "";
      return piece === this.definition.lineBreak ? Buffer.from("\n") : this.bytesOf(this.isSpecial(id) ? "" : piece);
    });
    const bytes = Buffer.concat(parts);
    const whole = bytes.toString();
    const text = whole.trim();
    const trimmed = whole.length - whole.trimStart().length;
    const last = { edge: 0, offset: 0 };
    /** The offset in the text of a byte, moved back or forth to the edge of its character. It counts on from the last. */
    const offsetOf = (byte: number, direction: 1 | -1): number => {
      let edge = byte;
      while ((bytes[edge] & 0xc0) === 0x80) edge += direction;
      const offset = last.offset + bytes.toString("utf8", last.edge, edge).length;
      if (direction < 0) Object.assign(last, { edge: Math.max(0, edge), offset });
      return Math.min(text.length, Math.max(0, offset - trimmed));
    };
    let cursor = 0;
    const tokens = ids.map((id, i) => {
      const start = offsetOf(cursor, -1);
      cursor += parts[i].length;
      return { id, ...withoutSpaces(text, { start, end: offsetOf(cursor, 1) }) };
    });
    return { text, tokens };
  }

  /** One token for a person to read, with the space before it. */
  spell(id: number): string {
    return this.bytesOf(this.pieces[id] ?? "").toString();
  }

  /** The pieces of a normalized text, each with the bytes that it stands for. */
  private segment(text: string, continues: boolean): [piece: string, spelling: Buffer][] {
    const given = this.definition.split?.(text).map((id) => this.pieces[id]);
    if (given) return given.map((piece) => [piece, this.bytesOf(piece)]);
    this.segmenter ??= createSegmenter(this.definition);
    const split = this.segmenter;
    if (this.kind !== "word-piece") {
      return split(this.marked(text, continues)).map((piece) => [piece, this.bytesOf(piece)]);
    }
    // An unknown word leaves no trace of its length, so words are split one by one.
    return (text.match(BERT_WORDS) ?? []).flatMap((word) => {
      const pieces = split(word);
      return pieces.map((piece) => [piece, pieces.length === 1 ? Buffer.from(word) : this.bytesOf(piece)]);
    });
  }

  /** Llama 2's kind of tokenizer marks each space, and may put one more in front. */
  private marked(text: string, continues: boolean): string {
    if (this.kind !== "byte-fallback" || !text) return text;
    const { prepend } = this.definition;
    const wanted = prepend === "always" || (prepend === "first" && !continues);
    const spaced = prepend === "even before a space" || (wanted && !text.startsWith(" "));
    return `${spaced ? " " : ""}${text}`.replaceAll(" ", "▁");
  }

  /** SmolLM2 has no piece for some control characters, which then leave no token. */
  private lacksByte(byte: number | undefined): boolean {
    if (byte === undefined) return false;
    const place = UNPRINTABLE_BYTES.indexOf(byte);
    return !this.ids.has(String.fromCharCode(place < 0 ? byte : 256 + place));
  }

  private bytesOf(piece: string): Buffer {
    if (this.added.has(piece)) return Buffer.from(piece);
    if (this.kind === "word-piece") return Buffer.from(piece.startsWith("##") ? piece.slice(2) : ` ${piece}`);
    const byte = this.kind === "byte-fallback" ? BYTE_PIECE.exec(piece)?.[1] : undefined;
    if (byte) return Buffer.from(byte, "hex");
    if (this.kind !== "byte-level") return Buffer.from(piece.replaceAll("▁", " "));
    const codes = Array.from(piece, (character) => character.charCodeAt(0));
    return Buffer.from(codes.map((code) => (code < 256 ? code : UNPRINTABLE_BYTES[code - 256])));
  }
}

/** A stretch of a text: an added token if it has an id, or else what lies between two. */
type Section = Span & { id?: number };

/** Text comes first and last, and between any two tokens, even if it is empty. The longest token wins. */
function splitterAt(tokens: TokenizerDefinition["added_tokens"]): (text: string) => Section[] {
  const byContent = new Map(tokens.map((token) => [token.content, token]));
  const alternatives = tokens
    .filter(({ content }) => content)
    .sort((a, b) => b.content.length - a.content.length)
    .map(({ content, single_word }) => {
      const literal = content.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
      return single_word ? String.raw`(?<![\p{L}\p{N}_])${literal}(?![\p{L}\p{N}_])` : literal;
    });
  const pattern = new RegExp(alternatives.join("|") || "[]", "gu");
  return (text) => {
    const sections: Section[] = [];
    let from = 0;
    for (const { 0: content, index } of text.matchAll(pattern)) {
      const { id, lstrip, rstrip } = byContent.get(content) ?? {};
      const [before, end] = [text.slice(from, index), index + content.length];
      sections.push(
        { start: from, end: from + (lstrip ? before.trimEnd() : before).length },
        { start: index, end, id },
      );
      from = rstrip ? text.length - text.slice(end).trimStart().length : end;
    }
    return [...sections, { start: from, end: text.length }];
  };
}

/** The cursor after a token. Its leading space may stand for no space at all or, in SentencePiece, for any number. */
function advance(text: Buffer, cursor: number, token: Buffer, collapsesSpaces: boolean): number {
  const matchesAt = (at: number, bytes: Buffer): boolean => bytes.equals(text.subarray(at, at + bytes.length));
  if (!collapsesSpaces && matchesAt(cursor, token)) return cursor + token.length;
  const content = token[0] === SPACE ? token.subarray(1) : token;
  let at = cursor;
  while (collapsesSpaces && at < text.length) {
    const space = /^\p{White_Space}/u.exec(text.toString("utf8", at, at + 3))?.[0];
    if (!space) break;
    at += Buffer.byteLength(space);
  }
  return Math.min(text.length, at + content.length);
}

function withoutSpaces(text: string, span: Span): Span {
  const trimmed = trimSpan(text, span);
  return trimmed.end > trimmed.start ? trimmed : span;
}
