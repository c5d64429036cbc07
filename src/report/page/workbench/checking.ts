// Checking a draft: its support, and then its coverage if that is asked for.
import { type Changes, go } from "../address.ts";
import { noChoice } from "../ground/review.tsx";
import { type Bench, present, watchPlace } from "./bench.ts";
import { fieldsThatDiffer, typedFor } from "./state/drafts.ts";
import { entriesIn } from "./state/store.ts";
import { type Checked, type Entry, newEntry, type Typed } from "./state/tables.ts";

/** An explanation's words are not a check's, so the address holds the two choices apart. */
export const PREFIX = "checked-";

export const checkAddress = (index: number): Changes => ({ view: "support", check: index + 1, ...noChoice(PREFIX) });

interface CheckRequest {
  typed: Typed;
  withCoverage: boolean;
  /** The check beside which the texts were typed, if it was not under Write. */
  from?: string;
}

export async function check(bench: Bench, { typed, withCoverage, from }: CheckRequest): Promise<void> {
  const { store, requests } = bench;
  const isStillHere = watchPlace();
  const request = { source: typed.source, summary: typed.summary.trim() ? typed.summary : undefined };
  const answer = await requests.ask("ground", request, { label: "the check of support" });
  if (!answer) return;
  const entry = newEntry<Checked>({
    result: { ...answer.result, ...factsIn(typed) },
    time: new Date().toISOString(),
    from: from ?? entriesIn(store, "checks").at(-1)?.id,
  });
  store.apply({ table: "checks", id: entry.id, value: entry });
  // It starts first, since a new request clears the messages.
  if (withCoverage) cover(bench, entry);

  const index = entriesIn(store, "checks").indexOf(entry);
  if (from !== undefined && isStillHere()) {
    // The boxes beside a check stay where they are when the next is shown, so typing can go on in them.
    moveDraft(bench, from, entry, typed);
    go(checkAddress(index));
  } else present(bench, `Check ${index + 1}`, checkAddress(index), isStillHere());
}

function factsIn({ keyFacts, reference }: Typed): Pick<Checked, "keyFacts" | "references"> {
  return {
    ...(keyFacts.trim() && { keyFacts: keyFacts.split("\n") }),
    ...(reference.trim() && { references: [reference] }),
  };
}

/** What was sent is now the new check's own. Anything typed since, or set aside, goes along. */
function moveDraft({ store }: Bench, from: string, { id, result }: Entry<Checked>, sent: Typed): void {
  const draft = store.get("drafts", from);
  if (!draft) return;
  const typed = fieldsThatDiffer(draft.typed, sent).length > 0 ? draft.typed : typedFor(result);
  store.apply({ table: "drafts", id, value: { ...draft, typed } }, { table: "drafts", id: from });
}

async function cover({ store, requests }: Bench, entry: Entry<Checked>): Promise<void> {
  const { source, summary, keyFacts, references, notes = [] } = entry.result;
  const request = { source, summary, keyFacts, references };
  const answer = await requests.ask("cover", request, { label: "the check of coverage" });
  if (!answer || !store.get("checks", entry.id)) return;
  const { signature: coverSignature, notes: added, ...coverage } = answer.result;
  const result = { ...entry.result, ...coverage, coverSignature, notes: [...new Set([...notes, ...added])] };
  store.apply({ table: "checks", id: entry.id, value: { ...entry, result } });
}
