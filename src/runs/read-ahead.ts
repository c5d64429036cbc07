import { SumscopeError } from "../errors.ts";
import type { Entry } from "../records/read.ts";
import { toRecord } from "../records/record.ts";
import { asGiven } from "./fingerprints.ts";
import { Spool, type Spooled } from "./spool.ts";

/** An input whose `upcoming` entries can be looked at before their turn, even in a stream. They wait on disk. */
export function readAhead(input: AsyncIterable<Entry>): Record<"entries" | "upcoming", () => AsyncGenerator<Entry>> {
  const source = (async function* () {
    yield* input;
  })();
  const held: Spooled[] = [];
  let spool: Spool | undefined;

  function heldEntry(place: Spooled): Entry {
    const { where, record, error } = JSON.parse((spool as Spool).read(place));
    return record ? { where, record: toRecord(record) } : { where, error: new SumscopeError(error) };
  }

  return {
    async *entries() {
      try {
        for (let next = await source.next(); !next.done; next = await source.next()) {
          yield next.value;
          for (const place of held) yield heldEntry(place);
          held.length = 0;
        }
      } finally {
        spool?.close();
        await source.return();
      }
    },
    async *upcoming() {
      for (const place of held) yield heldEntry(place);
      for (let next = await source.next(); !next.done; next = await source.next()) {
        const { where, record, error } = next.value;
        spool ??= new Spool();
        held.push(spool.add(JSON.stringify({ where, record: record && asGiven(record), error: error?.message })));
        yield next.value;
      }
    },
  };
}
