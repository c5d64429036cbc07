// Files for review. Under RISK_V2 a claim fails just when the source lacks one of its words, so verdicts are known.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKER, RISK_V2 } from "./ground.ts";

export const REVIEW_FLAGS = [...CHECKER, "--coefficients", RISK_V2];

const sentenceOf = (id) => `The ferry stops at pier ${id}.`;

export const sources = (count, fields = () => ({})) =>
  Array.from({ length: count }, (_, id) => ({ id, source: `${sentenceOf(id)} Repairs take weeks.`, ...fields(id) }));

export const sound = (count) => Array.from({ length: count }, (_, id) => ({ id, summary: sentenceOf(id) }));

export const INVENTED = "Pirates sank it.";

export const inventing = (count) => sound(count).map(({ id, summary }) => ({ id, summary: `${summary} ${INVENTED}` }));

/** Writes NAME.jsonl for each list of records or lines, and returns the paths by name. */
export function writeFiles(folder, lists) {
  const lineOf = (record) => (typeof record === "string" ? record : JSON.stringify(record));
  return Object.fromEntries(
    Object.entries(lists).map(([name, records]) => {
      writeFileSync(join(folder, `${name}.jsonl`), `${records.map(lineOf).join("\n")}\n`);
      return [name, join(folder, `${name}.jsonl`)];
    }),
  );
}
