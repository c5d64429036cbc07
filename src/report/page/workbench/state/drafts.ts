// What may happen to a draft. Only typing ever loses anything.

import type { Store } from "./store.ts";
import type { Checked, Draft, Typed } from "./tables.ts";

const NOTHING_TYPED: Typed = { source: "", summary: "", keyFacts: "", reference: "" };

export const newDraft = (typed = NOTHING_TYPED): Draft => ({ typed, setAside: [] });

export const TYPED_FIELDS = ["source", "summary", "keyFacts", "reference"] as const;

/** The boxes as they were when a check was made. */
export function typedFor({ source, summary, summaryTokens, keyFacts = [], references = [] }: Checked): Typed {
  return { source, summary, summaryTokens, keyFacts: keyFacts.join("\n"), reference: references.join("\n") };
}

export const fieldsThatDiffer = (a: Typed, b: Typed): (typeof TYPED_FIELDS)[number][] =>
  TYPED_FIELDS.filter((field) => a[field] !== b[field]);

/** All that a draft holds: the boxes' texts, if any, and then those that were set aside. */
export const textsIn = ({ typed, setAside }: Draft): Partial<Typed>[] =>
  fieldsThatDiffer(typed, NOTHING_TYPED).length > 0 ? [typed, ...setAside] : setAside;

/** A summary keeps the model's own tokens only while it is the model's own. */
export function withTyped(draft: Draft, texts: Partial<Typed>): Draft {
  const tokens = texts.summary !== undefined && { summaryTokens: undefined };
  return { ...draft, typed: { ...draft.typed, ...tokens, ...texts } };
}

export function withSetAside(draft: Draft, texts: Partial<Typed>): Draft {
  return { ...draft, setAside: [texts, ...draft.setAside] };
}

/** Puts other texts in the boxes, and sets aside those that they displace, unless `safe` has them too. */
export function withReplaced(draft: Draft, texts: Partial<Typed>, safe = NOTHING_TYPED): Draft {
  const { typed } = draft;
  const replaced = withTyped(draft, texts);
  const displaced = fieldsThatDiffer(typed, replaced.typed).filter((field) => {
    // The model can write its own summary again.
    const isModels = field === "summary" && typed.summaryTokens;
    return typed[field].trim() && typed[field] !== safe[field] && !isModels;
  });
  if (displaced.length === 0) return replaced;
  return withSetAside(replaced, Object.fromEntries(displaced.map((field) => [field, typed[field]])));
}

export function withoutSetAside(draft: Draft, index: number): Draft {
  return { ...draft, setAside: draft.setAside.toSpliced(index, 1) };
}

export interface OpenDraft {
  id: string;
  draft: Draft;
  /** What the boxes hold until something is typed. */
  first: Typed;
  /** `change` is given the draft as it is by then. */
  update(change: (before: Draft) => Draft): void;
}

export function openDraft(store: Store, id: string, first = NOTHING_TYPED): OpenDraft {
  const current = (): Draft => store.get("drafts", id) ?? newDraft(first);
  const update: OpenDraft["update"] = (change) => store.apply({ table: "drafts", id, value: change(current()) });
  return { id, draft: current(), first, update };
}
