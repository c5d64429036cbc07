// The unit of a result's offsets. All work is done in UTF-16, and a result in code points says so in `offsetUnit`.
import { type Convert, toCodePoints, toUtf16 } from "../text/code-points.ts";
import { documentsOf } from "./documents.ts";
import { findReferences, type InputRecord, isObject } from "./record.ts";

export const OFFSET_UNITS = ["utf-16", "code-points"] as const;

export type OffsetUnit = (typeof OFFSET_UNITS)[number];

export interface OffsetOptions {
  /** What `start` and `end` count. By default "utf-16", as JavaScript's strings do. Python's count "code-points". */
  offsets?: OffsetUnit;
}

/** For each text, the paths of the spans or numbers that index it. A list on the way stands for each of its items. */
export type OffsetPaths = Partial<Record<"source" | "summary" | "reference", string[]>>;

export function unitOf(result: object): OffsetUnit {
  return (result as InputRecord | null)?.offsetUnit === "code-points" ? "code-points" : "utf-16";
}

/** A result that is in the other unit, brought to this one. `written` has the paths of each command that wrote in it. */
export function withOffsetsIn<Result extends object>(result: Result, unit: OffsetUnit, written: OffsetPaths[]): Result {
  const { offsetUnit: _, ...record } = result as InputRecord;
  const texts = { source: record.source, summary: record.summary, reference: findReferences(record)?.[0] };
  const converter = unit === "utf-16" ? toUtf16 : toCodePoints;

  let converted: unknown = record;
  for (const paths of written) {
    for (const [name, own] of Object.entries(paths)) {
      const convert = converter(String(texts[name as keyof OffsetPaths] ?? ""));
      for (const path of own) converted = convertedAt(converted, path.split("."), convert);
    }
  }
  // `documents` is the user's own unless it tiles the source, which can be told only in UTF-16.
  const documents = convertedAt(record.documents, [], converter(String(record.source ?? "")));
  const inUtf16 = unit === "utf-16" ? documents : record.documents;
  const isOurs = documentsOf({ source: record.source, documents: inUtf16 }) === inUtf16;
  return { ...(converted as Result), ...(isOurs && { documents }), ...(unit !== "utf-16" && { offsetUnit: unit }) };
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
