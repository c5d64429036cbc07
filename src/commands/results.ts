// What holds for any command's results, by what each command declares that it writes.
import { type OffsetUnit, unitOf, withOffsetsIn } from "../records/offsets.ts";
import type { InputRecord } from "../records/record.ts";
import type { Run } from "../runs/open-run.ts";
import type { Writes } from "./command.ts";
import { allCommands } from "./table.ts";

const allWrites = async (): Promise<Writes[]> => (await allCommands()).flatMap(({ writes }) => writes ?? []);

/** The result with its offsets in this unit: itself, if they are already. */
export async function inUnit<Result extends object>(result: Result, unit: OffsetUnit = "utf-16"): Promise<Result> {
  if (unitOf(result) === unit) return result;
  const writers = (await allWrites()).filter(({ isResult }) => isResult(result as InputRecord));
  const paths = writers.flatMap(({ offsets }) => offsets?.(result as InputRecord) ?? []);
  return withOffsetsIn(result, unit, paths);
}

/** A run's results with their offsets in UTF-16, in which all work is done. */
export async function* resultsOf(run: Pick<Run, "results">): ReturnType<Run["results"]> {
  for await (const { where, value } of run.results()) yield { where, value: await inUnit(value as object) };
}

/** A record with a command's fields. Those of an earlier result go, and the user's own are kept under another name. */
export async function withFields(record: InputRecord, added: InputRecord, writes: Writes): Promise<InputRecord> {
  const isReplaced = record.summary !== undefined && (added.summary ?? record.summary) !== record.summary;
  // What any command found in the summary that was there would now mark the wrong words.
  const outdated = isReplaced ? (await allWrites()).filter(({ offsets }) => offsets?.(record).summary) : [];
  const earlier = [writes, ...outdated].flatMap(({ fields = {} }) =>
    Object.keys(fields).filter((field) => fields[field](record)),
  );
  const result = { ...record };
  for (const field of earlier) if (!(field in added)) delete result[field];
  for (const field in writes.fields) {
    if (record[field] === undefined || added[field] === undefined || earlier.includes(field)) continue;
    result[`given${field[0].toUpperCase()}${field.slice(1)}`] = record[field];
  }
  return { ...result, ...added };
}
