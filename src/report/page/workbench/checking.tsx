// Checking a draft's support, and then its coverage if that is asked for. A check's own texts stay open to editing.
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { isCovered } from "../../../coverage/coverage.ts";
import { riskText } from "../../../grounding/grounding.ts";
import type { Span } from "../../../text/span.ts";
import { originOf } from "../../origin.ts";
import type { Setup } from "../../workbench-api.ts";
import { type Changes, go, textAt } from "../address.ts";
import { Button } from "../parts/controls.tsx";
import { Stepper } from "../parts/lists.tsx";
import { Panel } from "../parts/panel.tsx";
import { Notices } from "../parts/texts.tsx";
import { noChoice, ReviewFigures, ReviewView } from "../review/review.tsx";
import { type Bench, present, watchPlace } from "./bench.ts";
import { differences } from "./differences.ts";
import { fieldsThatDiffer, openDraft, typedFor, withReplaced } from "./state/drafts.ts";
import { newEntry } from "./state/store.ts";
import type { Checked, Entry, Typed } from "./state/tables.ts";
import { FACT_FIELDS, FactBoxes, LABELS, SetAside, TextBox } from "./text-boxes.tsx";

/** An explanation's words are not a check's, so the address holds the two choices apart. */
const PREFIX = "checked-";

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
    from: from ?? store.entries("checks").at(-1)?.id,
  });
  store.apply({ table: "checks", id: entry.id, value: entry });
  // It starts first, since a new request clears the messages.
  if (withCoverage) cover(bench, entry);

  const index = store.entries("checks").indexOf(entry);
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

const LIST = new Intl.ListFormat("en");

interface LiveCheckProps {
  bench: Bench;
  checks: readonly Entry<Checked>[];
  index: number;
}

export function LiveCheck({ bench, checks, index }: LiveCheckProps): VNode {
  const { id, result, from } = checks[index];
  const open = openDraft(bench.store, id, typedFor(result));
  const { typed } = open.draft;
  const changed = fieldsThatDiffer(typed, open.first);
  const ask = (withCoverage: boolean): unknown => check(bench, { typed, withCoverage, from: id });
  const submit = (): unknown => ask(isCovered(result) || FACT_FIELDS.some((field) => changed.includes(field)));

  // The source's box stays open while results arrive, and gives way when the user asks for evidence.
  const [isEditingSource, editSource] = useState(false);
  const choice = Object.keys(noChoice(PREFIX)).map(textAt).join("");
  useLayoutEffect(() => (choice ? editSource(false) : undefined), [choice]);

  const checkAgain = (): VNode => (
    <Button primary run={submit}>
      Check again
    </Button>
  );
  function sourceEditor(evidence?: Span): VNode {
    const controls = [checkAgain(), <Button run={() => editSource(false)}>Show the evidence</Button>];
    const opensAt = (!changed.includes("source") && evidence) || { start: 0, end: 0 };
    return (
      <Panel title="Source" help="Ctrl+Enter checks again." controls={controls}>
        <TextBox of={open} field="source" rows={16} opensAt={opensAt} submit={submit} />
      </Panel>
    );
  }

  const earlier = checks.findIndex((each) => each.id === from);
  const before = checks[earlier]?.result;
  const unchecked = LIST.format(changed.map((field) => LABELS[field].toLowerCase()));
  const restore = (): void => open.update((draft) => withReplaced(draft, open.first));
  return (
    <>
      <Notices notes={[outdated(result, bench.requests.setup)]} />
      <Stepper noun="check" of={{ origin: originOf(result) }} index={index} total={checks.length} at={checkAddress}>
        <ReviewFigures review={result} />
        {before && areComparable(before, result) && (
          <span>{`Check ${earlier + 1} had a risk of ${riskText(before.risk)}.`}</span>
        )}
      </Stepper>
      <ReviewView
        review={result}
        prefix={PREFIX}
        sourceControls={<Button run={() => editSource(true)}>Edit the source</Button>}
        sourceEditor={isEditingSource ? sourceEditor : undefined}
      >
        <Panel key="boxes" title="Edit the summary" help="Ctrl+Enter checks again. Leave it empty for the model's own.">
          <TextBox of={open} field="summary" rows={4} submit={submit} />
          <p class="controls actions">
            {checkAgain()}
            {!isCovered(result) && <Button run={() => ask(true)}>Check coverage too</Button>}
            {changed.length > 0 && <Button run={restore}>Restore the checked texts</Button>}
          </p>
          <div aria-live="polite">
            <Notices notes={[unchecked && `Your changes to the ${unchecked} have not been checked.`]} />
          </div>
          <SetAside bench={bench} of={open} />
          <FactBoxes of={open} submit={() => ask(true)} />
        </Panel>
      </ReviewView>
    </>
  );
}

function outdated({ signature = "", coverSignature = "" }: Checked, { ground, cover }: Setup): string | false {
  const changed = [...differences(signature, ground.signature), ...differences(coverSignature, cover.signature)];
  return changed.length > 0 && `This check was made with ${[...new Set(changed)].join(", ")}.`;
}

/** Two risks show the effect of an edit only if one text stayed the same, and the models did. */
function areComparable(a: Checked, b: Checked): boolean {
  const sameModels = a.signature && b.signature && differences(a.signature, b.signature).length === 0;
  return Boolean(sameModels) && (a.source === b.source || a.summary === b.summary);
}
