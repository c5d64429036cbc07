// Texts that are not in the boxes, and can be brought into them.
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { clipped } from "../format.ts";
import { Button } from "./button.tsx";
import type { Change } from "./state/database.ts";
import { TYPED_FIELDS, textsIn, withoutSetAside, withReplaced, withSetAside } from "./state/drafts.ts";
import type { Store } from "./state/store.ts";
import { closedAmong } from "./state/tab-draft.ts";
import type { Typed } from "./state/tables.ts";
import { LABELS, type OpenDraft, openDraft } from "./text-boxes.tsx";

export function SetAside({ of: { draft, first, update } }: { of: OpenDraft }): VNode {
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
          drop={() => update((before) => withoutSetAside(before, i))}
        />
      ))}
    </div>
  );
}

/** A new tab takes over one closed tab's draft. It offers the others, and leaves them for their tabs to come back to. */
export function ClosedDrafts({ of, store, tab }: { of: OpenDraft; store: Store; tab: string }): VNode {
  const [closed, setClosed] = useState<string[]>([]);
  useLayoutEffect(() => {
    const look = (): unknown => closedAmong([...store.all("drafts").keys()]).then(setClosed, () => {});
    look();
    addEventListener("focus", look);
    return () => removeEventListener("focus", look);
  }, []);

  function offer(id: string): VNode | undefined {
    const [texts, ...rest] = textsIn(openDraft(store, id).draft);
    const drop: Change = { table: "drafts", id };
    function use(): void {
      const value = rest.reduceRight(withSetAside, withReplaced(of.draft, texts));
      store.apply({ table: "drafts", id: tab, value }, drop);
    }
    return (
      texts && <Offer key={id} title="A closed tab had this." texts={texts} use={use} drop={() => store.apply(drop)} />
    );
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
