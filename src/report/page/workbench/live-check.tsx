// The report's view of a checked summary, with its own texts open to editing and checking again.
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { isCovered } from "../../../coverage/coverage.ts";
import { riskText } from "../../../grounding/grounding.ts";
import type { Span } from "../../../text/span.ts";
import { originOf } from "../../origin.ts";
import type { Setup } from "../../workbench-api.ts";
import { textAt } from "../address.ts";
import { Caveats } from "../ground/caveats.tsx";
import { noChoice, ReviewFigures, ReviewView } from "../ground/review.tsx";
import { MadeBy } from "../origin.tsx";
import { Stepper } from "../parts/controls.tsx";
import { Panel } from "../parts/panel.tsx";
import type { Bench } from "./bench.ts";
import { Button } from "./button.tsx";
import { check, checkAddress, PREFIX } from "./checking.ts";
import { differences } from "./differences.ts";
import { SetAside } from "./offers.tsx";
import { fieldsThatDiffer, typedFor, withReplaced } from "./state/drafts.ts";
import type { Checked, Entry } from "./state/tables.ts";
import { FACT_FIELDS, FactBoxes, LABELS, openDraft, TextBox } from "./text-boxes.tsx";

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

  const checkAgain = (
    <Button primary run={submit}>
      Check again
    </Button>
  );
  const sourceEditor = (evidence?: Span): VNode => (
    <Panel
      title="Source"
      help="Ctrl+Enter checks again."
      controls={
        <>
          {checkAgain}
          <Button run={() => editSource(false)}>Show the evidence</Button>
        </>
      }
    >
      <TextBox
        of={open}
        field="source"
        rows={16}
        opensAt={(!changed.includes("source") && evidence) || { start: 0, end: 0 }}
        submit={submit}
      />
    </Panel>
  );

  const earlier = checks.findIndex((each) => each.id === from);
  const before = checks[earlier]?.result;
  return (
    <>
      <Caveats notes={[...outdated(result, bench.requests.setup), ...(result.notes ?? [])]} />
      <Stepper noun="check" index={index} total={checks.length} at={checkAddress}>
        <ReviewFigures review={result} />
        {before && areComparable(before, result) && (
          <span>
            Check {earlier + 1} had a risk of {riskText(before.risk)}.
          </span>
        )}
        <MadeBy origin={originOf(result)} />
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
            {checkAgain}
            {!isCovered(result) && <Button run={() => ask(true)}>Check coverage too</Button>}
            {changed.length > 0 && (
              <Button run={() => open.update((draft) => withReplaced(draft, open.first))}>
                Restore the checked texts
              </Button>
            )}
          </p>
          <div aria-live="polite">
            {changed.length > 0 && (
              <p class="notice">
                Your changes to the {LIST.format(changed.map((field) => LABELS[field].toLowerCase()))} have not been
                checked.
              </p>
            )}
          </div>
          <SetAside of={open} />
          <FactBoxes of={open} submit={() => ask(true)} />
        </Panel>
      </ReviewView>
    </>
  );
}

function outdated({ signature = "", coverSignature = "" }: Checked, { ground, cover }: Setup): string[] {
  const changed = new Set([
    ...differences(signature, ground.signature),
    ...differences(coverSignature, cover.signature),
  ]);
  return changed.size > 0 ? [`This check was made with ${[...changed].join(", ")}.`] : [];
}

/** Two risks show the effect of an edit only if one text stayed the same, and the models did. */
function areComparable(a: Checked, b: Checked): boolean {
  const sameModels = a.signature && b.signature && differences(a.signature, b.signature).length === 0;
  return Boolean(sameModels) && (a.source === b.source || a.summary === b.summary);
}
