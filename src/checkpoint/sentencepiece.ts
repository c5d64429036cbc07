// SentencePiece's file, the only one that many checkpoints have for a tokenizer. Field numbers are its own.
import { readFileSync } from "node:fs";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { messageOf, SumscopeError } from "../errors.ts";
import type { TokenizerDefinition } from "./tokenizer-definition.ts";

type Piece = { text: string; score: number; kind: number };

const KINDS = { normal: 1, unknown: 2, control: 3, userDefined: 4 };
const [UNIGRAM, BPE] = [1, 2];
const LLAMAS = ["llama", "mistral"];

const reserved = (texts: string[]): Piece[] => texts.map((text) => ({ text, score: 0, kind: KINDS.control }));
const numbered = (count: number, name: (i: number) => string): string[] =>
  Array.from({ length: count }, (_, i) => name(i));

/** In the order of their ids. mBART-cc25 has the first 25. */
const LANGUAGES = `
  ar_AR cs_CZ de_DE en_XX es_XX et_EE fi_FI fr_XX gu_IN hi_IN it_IT ja_XX kk_KZ ko_KR lt_LT lv_LV my_MM ne_NP
  nl_XX ro_RO ru_RU si_LK tr_TR vi_VN zh_CN af_ZA az_AZ bn_IN fa_IR he_IL hr_HR id_ID ka_GE km_KH mk_MK ml_IN
  mn_MN mr_IN pl_PL ps_AF pt_XX sv_SE sw_KE ta_IN te_IN th_TH tl_XX uk_UA ur_PK xh_ZA gl_ES sl_SI`
  .trim()
  .split(/\s+/);

const asInFairseq =
  (languages: string[]) =>
  ([unknown, start, end, ...rest]: Piece[]): Piece[] => [
    start,
    ...reserved(["<pad>"]),
    end,
    unknown,
    ...rest,
    ...reserved([...languages, "<mask>"]),
  ];

/** Each family puts tokens of its own among the file's. */
const LAYOUTS: Record<string, (pieces: Piece[]) => Piece[]> = {
  t5: (pieces) => [...pieces, ...reserved(numbered(100, (i) => `<extra_id_${99 - i}>`))],
  mt5: (pieces) => pieces,
  pegasus: (pieces) =>
    pieces.toSpliced(2, 0, ...reserved(["<mask_1>", "<mask_2>", ...numbered(101, (i) => `<unk_${i + 2}>`)])),
  "deberta-v2": (pieces) => [...pieces, ...reserved(pieces.some(({ text }) => text === "[MASK]") ? [] : ["[MASK]"])],
  "xlm-roberta": asInFairseq([]),
  mbart: asInFairseq(LANGUAGES.slice(0, 25)),
  mbart50: asInFairseq(LANGUAGES),
};

export function sentencePieceFileOf(family: string): string {
  if (LLAMAS.includes(family)) return "tokenizer.model";
  if (family === "deberta-v2") return "spm.model";
  return /^(xlm-roberta|mbart)/.test(family) ? "sentencepiece.bpe.model" : "spiece.model";
}

export function readSentencePiece(path: string, family: string): TokenizerDefinition {
  try {
    const model = fieldsOf(readFileSync(path));
    const nested = (number: number): Fields[] =>
      (model.get(number) ?? []).map((bytes) => fieldsOf(bytes as Uint8Array));
    const own = nested(1).map((fields) => ({
      text: Buffer.from(fields.get(1)?.[0] as Uint8Array).toString(),
      score: Number(fields.get(2)?.[0] ?? 0),
      kind: Number(fields.get(3)?.[0] ?? KINDS.normal),
    }));
    const algorithm = nested(2)[0]?.get(3)?.[0] ?? UNIGRAM;
    if (algorithm === BPE && LLAMAS.includes(family)) return asBpe(own);
    if (algorithm !== UNIGRAM || !Object.hasOwn(LAYOUTS, family)) {
      throw new Error(
        "only Llama's BPE and the Unigram models of T5, mT5, mBART, PEGASUS, DeBERTa and XLM-R are read from this file",
      );
    }
    const pieces = LAYOUTS[family](own);
    const unknown = pieces.findIndex(({ kind }) => kind === KINDS.unknown);
    if (unknown < 0) throw new Error("it has no unknown piece");
    const table = nested(3)[0]?.get(2)?.[0] as Uint8Array | undefined;
    return {
      added_tokens: pieces.flatMap(({ text, kind }, id) =>
        kind === KINDS.unknown || kind === KINDS.control ? { id, content: text, special: true } : [],
      ),
      normalizer: { type: "Precompiled", precompiled_charsmap: table && Buffer.from(table).toString("base64") },
      model: { type: "Unigram", vocab: pieces.map(({ text, score }) => [text, score]), unk_id: unknown },
    };
  } catch (error) {
    throw new SumscopeError(`Cannot read ${path}: ${messageOf(error)}. Save the tokenizer as tokenizer.json.`);
  }
}

/** The file lists no merges. Any two pieces that make a third are one, and rank as that piece's id does. */
function asBpe(pieces: Piece[]): TokenizerDefinition {
  const vocab = Object.fromEntries(pieces.map(({ text }, id) => [text, id]));
  const merges = pieces.flatMap(({ text }) =>
    Array.from({ length: text.length - 1 }, (_, i): [string, string] => [
      text.slice(0, i + 1),
      text.slice(i + 1),
    ]).filter((halves) => halves.every((half) => Object.hasOwn(vocab, half))),
  );
  const added_tokens = pieces.flatMap(({ text, kind }, id) =>
    kind > KINDS.normal && kind <= KINDS.userDefined ? { id, content: text, special: kind !== KINDS.userDefined } : [],
  );
  return { added_tokens, model: { type: "BPE", vocab, merges, byte_fallback: true } };
}

type Fields = Map<number, (number | Uint8Array)[]>;

function fieldsOf(message: Uint8Array): Fields {
  const fields: Fields = new Map();
  for (const reader = new BinaryReader(message); reader.pos < reader.len; ) {
    const [number, type] = reader.tag();
    if (!fields.has(number)) fields.set(number, []);
    const values = fields.get(number) ?? [];
    if (type === WireType.Varint) values.push(Number(reader.int64()));
    else if (type === WireType.Bit32) values.push(reader.float());
    else if (type === WireType.LengthDelimited) values.push(reader.bytes());
    else reader.skip(type);
  }
  return fields;
}
