// What `fit` and `correlate` share: both need all their records at once.
import { failAt, option, SumscopeError, UsageError } from "../errors.ts";
import type { Cell } from "../stats/grid.ts";
import { humanScoreNames, spelledAs } from "./fields.ts";
import { nameOf, type ReadOptions, readRecords } from "./read.ts";
import type { InputRecord } from "./record.ts";

const places = new WeakMap<InputRecord, string>();

/** Reads a whole file. A bad record stops it, since a figure for part of the data would pass for the whole. */
export async function readAllRecords(
  path: string,
  options: ReadOptions & { limit?: number } = {},
): Promise<InputRecord[]> {
  const records: InputRecord[] = [];
  for await (const { where, record, error } of readRecords(path, options)) {
    if (error) failAt(where, error);
    places.set(record, where);
    if (records.push(record) === options.limit) break;
  }
  if (records.length === 0) throw new SumscopeError(`${nameOf(path)} holds no records.`);
  return records;
}

/** Names a record in a message: by its line if it came from a file. */
export function placeOf(record: InputRecord, records: readonly InputRecord[]): string {
  return places.get(record) ?? `Record ${record.id ?? records.indexOf(record) + 1}`;
}

/** Maps records, and says which one it was if one cannot be used. */
export function mapRecords<Result>(records: readonly InputRecord[], work: (record: InputRecord) => Result): Result[] {
  return records.map((record) => atRecord(record, records, () => work(record)));
}

/** The same for work on one of them. */
export function atRecord<Result>(record: InputRecord, records: readonly InputRecord[], work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    failAt(placeOf(record, records), error);
  }
}

/** Each record's system and topic. No two records may have both in common. */
export function cellsOf(records: readonly InputRecord[], cellOf: (record: InputRecord) => Cell): Cell[] {
  const seen = new Map<string, InputRecord>();
  return mapRecords(records, (record) => {
    const cell = cellOf(record);
    const key = JSON.stringify([cell.system, cell.topic]);
    const earlier = seen.get(key);
    if (earlier) {
      throw new SumscopeError(
        `The system "${cell.system}" already has a summary of this topic (${placeOf(earlier, records)}). ` +
          'Give each source its own "topic", and keep one record per system and topic.',
      );
    }
    seen.set(key, record);
    return cell;
  });
}

/** The human scores asked for, once they are known to exist, or else all that the records have. */
export function chooseHumanScores(records: readonly InputRecord[], given?: readonly string[]): string[] {
  const names = humanScoreNames(records);
  if (names.length === 0) {
    throw new SumscopeError(
      `No record has a human score. Add a field such as "human": {"relevance": 4}, ` +
        `or ${option("fields", { "human.NAME": "COLUMN" })}.`,
    );
  }
  const asked = given?.map((name) => spelledAs(name, names));
  const unknown = asked?.find((name) => !names.includes(name));
  if (unknown === undefined) return asked?.length ? [...new Set(asked)] : names;
  throw new UsageError(`No record has the human score "${unknown}". Choose from: ${names.join(", ")}.`);
}
