// The boxes of a draft, under Write and beside a check.
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Span } from "../../../text/span.ts";
import { NOTHING_TYPED, newDraft, type TYPED_FIELDS, withTyped } from "./state/drafts.ts";
import type { Store } from "./state/store.ts";
import type { Draft, Typed } from "./state/tables.ts";

type Field = (typeof TYPED_FIELDS)[number];

export const FACT_FIELDS = ["keyFacts", "reference"] as const;

export const LABELS: Record<Field, string> = {
  source: "Article",
  summary: "Summary",
  keyFacts: "Key facts",
  reference: "Reference",
};

export interface OpenDraft {
  draft: Draft;
  /** What the boxes hold until something is typed. */
  first: Typed;
  /** `change` is given the draft as it is by then. */
  update(change: (before: Draft) => Draft): void;
}

export function openDraft(store: Store, id: string, first = NOTHING_TYPED): OpenDraft {
  const current = (): Draft => store.get("drafts", id) ?? newDraft(first);
  return {
    draft: current(),
    first,
    update: (change) => store.apply({ table: "drafts", id, value: change(current()) }),
  };
}

interface TextBoxProps {
  of: OpenDraft;
  field: Field;
  rows: number;
  placeholder?: string;
  /** If given, the box takes the focus as it appears, with the cursor after this. */
  opensAt?: Span;
  /** For Ctrl+Enter. */
  submit?(): void;
}

export function TextBox({ of: { draft, update }, field, rows, placeholder, opensAt, submit }: TextBoxProps): VNode {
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
      aria-label={LABELS[field]}
      placeholder={placeholder}
      value={draft.typed[field]}
      onInput={({ currentTarget }) => update((before) => withTyped(before, { [field]: currentTarget.value }))}
      onKeyDown={({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && submit?.()}
    />
  );
}

export function FactBoxes({ of, submit }: Pick<TextBoxProps, "of" | "submit">): VNode {
  // Facts that were typed for an earlier article must not go unseen. A check shows its own anyway.
  const [startsOpen] = useState(FACT_FIELDS.some((field) => of.draft.typed[field] !== of.first[field]));
  return (
    <details class="fact-boxes" open={startsOpen}>
      <summary>What it should cover</summary>
      <p class="help">Coverage takes its facts from the first of these that is filled in, or else from the article.</p>
      <h3>Key facts, one on each line</h3>
      <TextBox of={of} field="keyFacts" rows={4} submit={submit} />
      <h3>A reference summary</h3>
      <TextBox of={of} field="reference" rows={3} submit={submit} />
    </details>
  );
}
