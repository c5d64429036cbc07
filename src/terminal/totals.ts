// What a command's results come to for each system, after the last of them.
import { findLabel, type InputRecord } from "../records/record.ts";
import { formatTable } from "./format.ts";

export interface Totals<Result> {
  add(result: Result): void;
  format(): string;
}

/** `countsOf` gives what one result adds to each column. */
export function totalsOf<Result extends object>(countsOf: (result: Result) => Record<string, number>): Totals<Result> {
  const bySystem = new Map<string, Record<string, number>>();
  return {
    add(result) {
      const system = findLabel(result as InputRecord, "system") ?? "all";
      const totals = bySystem.get(system) ?? {};
      for (const [name, count] of Object.entries({ summaries: 1, ...countsOf(result) })) {
        totals[name] = (totals[name] ?? 0) + count;
      }
      bySystem.set(system, totals);
    },
    format() {
      const [first] = bySystem.values();
      const rows = [...bySystem].map(([system, totals]) => [system, ...Object.values(totals).map(String)]);
      return formatTable([["Totals", ...Object.keys(first)], ...rows]);
    },
  };
}
