// The unit of a result's offsets. All work is done in UTF-16, and a result in code points says so in `offsetUnit`.
import { option, UsageError } from "../errors.ts";
import { type Convert, toCodePoints, toUtf16 } from "../text/code-points.ts";
import { documentsOf } from "./documents.ts";
import { findReferences } from "./fields.ts";
import { type InputRecord, isObject } from "./record.ts";

export const OFFSET_UNITS = ["utf-16", "code-points"] as const;

export type OffsetUnit = (typeof OFFSET_UNITS)[number];

export interface OffsetOptions {
  /** What `start` and `end` count. By default "utf-16", as JavaScript's strings do. Python's count "code-points". */
  offsets?: OffsetUnit;
}

/** For each text, the paths of the spans or numbers that index it. A list on the way stands for each of its items. */
type Paths = Partial<Record<"source" | "summary" | "reference", string[]>>;

const itemsHave = (list: unknown, key: string): boolean => Array.isArray(list) && isObject(list[0]) && key in list[0];

/**
 * Results pass through later commands, and users have fields of the same names. So each command's offsets are known
 * by something that only it writes.
 */
const OFFSETS: Record<string, (result: InputRecord) => Paths | false> = {
  explain: (result) =>
    Array.isArray(result.decisions) &&
    Array.isArray(result.sourceTokens) && {
      source: ["sentences", "sourceTokens"],
      summary: [
        ...["decisions", "focus"],
        ...["words", "givenWords"].filter((list) => itemsHave(result[list], "decision")),
        ...["citations"].filter((list) => itemsHave(result[list], "scores")),
      ],
    },
  compare: ({ sourceRead, words }) =>
    isObject(sourceRead) && {
      source: ["sourceRead.first", "sourceRead.second"],
      summary: itemsHave(words, "logRatio") ? ["words", "words.joined"] : [],
    },
  "align run": ({ aligned, links }) =>
    Array.isArray(links) &&
    (aligned === "summary" || aligned === "reference") && { source: ["sourceWords"], [aligned]: ["summaryWords"] },
  ground: ({ words, claims }) =>
    itemsHave(words, "evidence") && {
      source: ["words.evidence", "words.evidence.sentence", ...(itemsHave(claims, "risk") ? ["claims.evidence"] : [])],
      summary: ["words", ...(itemsHave(claims, "risk") ? ["claims", "skipped"] : [])],
    },
  cover: ({ facts }) => itemsHave(facts, "presence") && { summary: ["facts.evidence"] },
};

export const writesOffsets = (command: string): boolean => Object.hasOwn(OFFSETS, command);

export function unitOf(result: object): OffsetUnit {
  return (result as InputRecord | null)?.offsetUnit === "code-points" ? "code-points" : "utf-16";
}

export function checkOffsetUnit(unit: OffsetUnit | undefined): void {
  if (unit === undefined || OFFSET_UNITS.includes(unit)) return;
  throw new UsageError(`${option("offsets")} must be ${OFFSET_UNITS.join(" or ")}, but it is "${unit}".`);
}

/** The result with its offsets in this unit: itself, if they are already. */
export function inUnit<Result extends object>(result: Result, unit: OffsetUnit = "utf-16"): Result {
  if (unitOf(result) === unit) return result;
  const { offsetUnit: _, ...record } = result as InputRecord;
  const texts = { source: record.source, summary: record.summary, reference: findReferences(record)?.[0] };
  const converter = unit === "utf-16" ? toUtf16 : toCodePoints;

  let converted: unknown = record;
  for (const paths of Object.values(OFFSETS).map((pathsIn) => pathsIn(record) || {})) {
    for (const [name, own] of Object.entries(paths)) {
      const convert = converter(String(texts[name as keyof Paths] ?? ""));
      for (const path of own) converted = convertedAt(converted, path.split("."), convert);
    }
  }
  // `documents` is the user's own unless it tiles the source, which can be told only in UTF-16.
  const documents = convertedAt(record.documents, [], converter(String(record.source ?? "")));
  const inUtf16 = unit === "utf-16" ? documents : record.documents;
  const isOurs = documentsOf({ source: record.source, documents: inUtf16 }) === inUtf16;
  return { ...(converted as Result), ...(isOurs && { documents }), ...(unit !== "utf-16" && { offsetUnit: unit }) };
}

/** Does one record's work in UTF-16, whatever the record holds, and gives the result in the unit that was asked for. */
export async function inOffsets<Given extends object, Result extends object>(
  record: Given,
  { offsets }: OffsetOptions,
  work: (record: Given) => Result | Promise<Result>,
): Promise<Result> {
  checkOffsetUnit(offsets);
  return inUnit(await work(inUnit(record)), offsets);
}

export type Slice = (start?: number | null, end?: number | null) => string;

/** Gives the part of one of a result's texts that lies between two of its offsets. */
export function slicerOf(result: object, text: string): Slice {
  const convert: Convert = unitOf(result) === "utf-16" ? (offset) => offset : toUtf16(text);
  return (start, end) => text.slice(convert(start ?? 0), convert(end ?? 0));
}

/** Copies only what lies on the path. */
export function convertedAt<Value>(value: Value, path: readonly string[], convert: Convert): Value {
  if (Array.isArray(value)) return value.map((item) => convertedAt(item, path, convert)) as Value;
  if (typeof value === "number" && path.length === 0) return convert(value) as Value;
  if (!isObject(value)) return value;
  const [keys, rest] = path.length > 0 ? [[path[0]], path.slice(1)] : [["start", "end"], []];
  const changed = keys.filter((key) => key in value).map((key) => [key, convertedAt(value[key], rest, convert)]);
  return { ...value, ...Object.fromEntries(changed) };
}
