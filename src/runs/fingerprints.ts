// A result does not say which record it is of, so fingerprints.txt has a line for each record that ties the two.
import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { Entry } from "../records/read.ts";
import type { InputRecord } from "../records/record.ts";

/** Stands for a hash that there is not: of a result, if the record failed. */
export const NONE = "-";

/** No command changes these. */
const KEPT = ["id", "system", "topic", "source", "reference", "references"];

const hashOf = (text: string): string => createHash("sha256").update(text).digest("base64url").slice(0, 12);

export function fingerprintOf({ record, error }: Entry): string {
  return hashOf(error?.message ?? JSON.stringify(record));
}

/** Only of the fields that tell records apart, so that a user may add to a result. */
export function resultFingerprint(record: InputRecord, result: InputRecord): string {
  return hashOf(JSON.stringify([...new Set([...KEPT, "summary", ...Object.keys(record)])].map((key) => result[key])));
}

/** For a result that has no fingerprint, as in the folders of the first release. Its summary may be a model's. */
export function resembles(record: InputRecord, result: InputRecord): boolean {
  const summaries = [undefined, result.summary, result.givenSummary];
  return (
    KEPT.every((field) => isDeepStrictEqual(record[field], result[field])) &&
    summaries.includes(record.givenSummary ?? record.summary)
  );
}
