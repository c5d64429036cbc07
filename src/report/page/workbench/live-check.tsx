// The report's view of a grounded summary, with its texts open to editing and checking again.
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Span } from "../../../text/span.ts";
import type { Check, Texts } from "../../workbench-api.ts";
import { type Changes, indexAt } from "../address.ts";
import { Caveats } from "../ground/caveats.tsx";
import { noChoice, ReviewFigures, ReviewView } from "../ground/review.tsx";
import { riskText } from "../ground/threshold.tsx";
import { Stepper } from "../parts/controls.tsx";
import { Panel } from "../parts/panel.tsx";

/** An explanation's words are not a check's, so the address holds the two choices apart. */
const PREFIX = "checked-";

export const checkAddress = (index: number): Changes => ({ view: "support", check: index + 1, ...noChoice(PREFIX) });

interface LiveCheckProps {
  checks: readonly Check[];
  draft: Texts;
  change(changes: Partial<Texts>): void;
  /** Checks the draft. */
  check(): void;
}

export function LiveCheck({ checks, draft, change, check }: LiveCheckProps): VNode {
  const index = indexAt("check", checks.length) ?? checks.length - 1;
  const { source, summary, summaryTokens, notes } = checks[index];
  // The source stays open for editing until another check is shown.
  const [editedAt, setEditedAt] = useState<number>();
  const changed = [draft.summary !== summary && "summary", draft.source !== source && "source"].filter(Boolean);

  const checkAgain = (
    <button type="button" class="primary" disabled={!draft.source.trim()} onClick={check}>
      Check again
    </button>
  );
  const sourceEditor = (evidence?: Span): VNode => (
    <Panel
      title="Source"
      help="Ctrl+Enter checks again."
      controls={
        <>
          {checkAgain}
          <button type="button" onClick={() => setEditedAt(undefined)}>
            Show the evidence
          </button>
        </>
      }
    >
      <TextBox
        label="Article"
        rows={16}
        text={draft.source}
        opensAt={(draft.source === source && evidence) || { start: 0, end: 0 }}
        onInput={(text) => change({ source: text })}
        submit={check}
      />
    </Panel>
  );
  const editSource = (
    <button type="button" onClick={() => setEditedAt(index)}>
      Edit the source
    </button>
  );

  return (
    <>
      <Caveats notes={notes} />
      <Stepper noun="check" index={index} total={checks.length} at={checkAddress}>
        <ReviewFigures review={checks[index]} />
        {index > 0 && <span>The check before had {riskText(checks[index - 1].risk)}.</span>}
      </Stepper>
      <ReviewView
        review={checks[index]}
        prefix={PREFIX}
        sourceControls={editSource}
        sourceEditor={editedAt === index ? sourceEditor : undefined}
      >
        <Panel title="Edit the summary" help="Ctrl+Enter checks again. Leave it empty for the model's own.">
          <TextBox
            label="Summary"
            rows={4}
            text={draft.summary}
            onInput={(text) => change({ summary: text })}
            submit={check}
          />
          <p class="controls rechecking">
            {checkAgain}
            {changed.length > 0 && (
              <button type="button" onClick={() => change({ source, summary, summaryTokens })}>
                Restore the checked texts
              </button>
            )}
          </p>
          <div aria-live="polite">
            {changed.length > 0 && <p class="notice">The risks shown are for another {changed.join(" and ")}.</p>}
          </div>
        </Panel>
      </ReviewView>
    </>
  );
}

interface TextBoxProps {
  label: string;
  rows: number;
  text: string;
  /** If given, the box takes the focus as it appears, with the cursor after this. */
  opensAt?: Span;
  onInput(text: string): void;
  submit(): void;
}

function TextBox({ label, rows, text, opensAt, onInput, submit }: TextBoxProps): VNode {
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (!opensAt) return;
    // In this order, the browser scrolls the box to the cursor.
    box.current?.setSelectionRange(opensAt.end, opensAt.end);
    box.current?.focus();
  }, []);
  return (
    <textarea
      ref={box}
      rows={rows}
      dir="auto"
      aria-label={label}
      value={text}
      onInput={({ currentTarget }) => onInput(currentTarget.value)}
      onKeyDown={({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && submit()}
    />
  );
}
