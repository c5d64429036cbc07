// Looks across an input's records for what would pass as data, and give a wrong figure.
import type { Warn } from "../observer.ts";
import { findLabel } from "./fields.ts";
import { withoutPointZero } from "./numbers.ts";
import type { InputRecord } from "./record.ts";
import { watchForTotals } from "./totals.ts";

const NAMES_KEPT = 10_000;

/** Whether a record is one to keep. */
export type Keeps = (record: InputRecord, where: string) => boolean;

/** Each kind of doubt is told once. */
export function watchForMisreadings(warn: Warn): Keeps {
  const judge = watchForTotals();
  const spellings = { system: new Map<string, string>(), topic: new Map<string, string>() };
  const told = new Set<string>();
  function once(kind: string, message: string): void {
    if (!told.has(kind)) warn(message);
    told.add(kind);
  }

  return (record, where) => {
    const verdict = judge(record);
    if (verdict === "total") {
      warn(`${where}: This row holds totals or averages of the others, and is left out.`);
      return false;
    }
    if (verdict === "doubt")
      once(verdict, `${where}: This row is read as data. If it is a total or average, remove it.`);
    for (const field of ["system", "topic"] as const) {
      const name = findLabel(record, field);
      if (name === undefined) continue;
      const folded = withoutPointZero(name.toLowerCase());
      const first = spellings[field].get(folded) ?? name;
      if (spellings[field].size < NAMES_KEPT) spellings[field].set(folded, first);
      if (first === name) continue;
      once(field, `${where}: "${name}" and "${first}" differ only in spelling, and count as two ${field}s.`);
    }
    return true;
  };
}
