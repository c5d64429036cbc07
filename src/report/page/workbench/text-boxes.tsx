// The boxes of a draft, under Write and beside a check, and the texts that can be brought into them.
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Span } from "../../../text/span.ts";
import { clipped } from "../format.ts";
import { Button } from "../parts/controls.tsx";
import type { Bench } from "./bench.ts";
import { removal, remove } from "./removed.tsx";
import {
  type OpenDraft,
  openDraft,
  TYPED_FIELDS,
  textsIn,
  withoutSetAside,
  withReplaced,
  withSetAside,
  withTyped,
} from "./state/drafts.ts";
import { closedAmong } from "./state/tab.ts";
import type { Change, Typed } from "./state/tables.ts";

export const FACT_FIELDS = ["keyFacts", "reference"] as const;

export const LABELS = { source: "Article", summary: "Summary", keyFacts: "Key facts", reference: "Reference" };

interface TextBoxProps {
  of: OpenDraft;
  field: keyof typeof LABELS;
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

function keepDropped(bench: Bench, id: string, texts: Partial<Typed>[]): void {
  remove(bench, "The text is dropped.", [removal("drafts", id, { texts })]);
}

export function SetAside({ bench, of: { id, draft, first, update } }: { bench: Bench; of: OpenDraft }): VNode {
  function drop(texts: Partial<Typed>, index: number): void {
    keepDropped(bench, id, [texts]);
    update((before) => withoutSetAside(before, index));
  }
  const use = (texts: Partial<Typed>, index: number): void =>
    update((before) => withReplaced(withoutSetAside(before, index), texts, first));
  return (
    <div aria-live="polite">
      {draft.setAside.map((texts, i) => (
        <Offer
          key={i}
          title={texts.summaryTokens ? "The model wrote this while you typed." : "Your text was set aside."}
          texts={texts}
          action={texts.summaryTokens && "Use it"}
          use={() => use(texts, i)}
          drop={() => drop(texts, i)}
        />
      ))}
    </div>
  );
}

/** A new tab takes over one closed tab's draft. It offers the others, and leaves them for their tabs to come back to. */
export function ClosedDrafts({ bench, of }: { bench: Bench; of: OpenDraft }): VNode {
  const { store } = bench;
  const [closed, setClosed] = useState<string[]>([]);
  useLayoutEffect(() => {
    const look = (): unknown => closedAmong([...store.all("drafts").keys()]).then(setClosed, () => {});
    look();
    addEventListener("focus", look);
    return () => removeEventListener("focus", look);
  }, []);

  function offer(id: string): VNode | undefined {
    const [texts, ...rest] = textsIn(openDraft(store, id).draft);
    const gone: Change = { table: "drafts", id };
    function use(): void {
      const value = rest.reduceRight(withSetAside, withReplaced(of.draft, texts));
      store.apply({ table: "drafts", id: of.id, value }, gone);
    }
    function drop(): void {
      keepDropped(bench, id, [texts, ...rest]);
      store.apply(gone);
    }
    return texts && <Offer key={id} title="A closed tab had this." texts={texts} use={use} drop={drop} />;
  }
  return <>{closed.map(offer)}</>;
}

interface OfferProps {
  title: string;
  texts: Partial<Typed>;
  action?: string;
  use(): void;
  drop(): void;
}

function Offer({ title, texts, action = "Bring it back", use, drop }: OfferProps): VNode {
  return (
    <div class="notice set-aside">
      <p>
        <b>{title}</b>
        {TYPED_FIELDS.filter((field) => texts[field]).map((field) => (
          <span key={field} dir="auto">
            {LABELS[field]}: {clipped(texts[field] ?? "", 200)}
          </span>
        ))}
      </p>
      <Button run={use}>{action}</Button>
      <Button run={drop}>Drop it</Button>
    </div>
  );
}
