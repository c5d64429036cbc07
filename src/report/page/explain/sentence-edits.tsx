// A source sentence as it was edited, and the workbench's controls on it.
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { SentenceEdit, SourceEdits } from "../../documents.ts";
import { glossed } from "../glossary.tsx";
import { Button } from "../parts/controls.tsx";
import type { ChangedSentence } from "./edited-source.ts";

/** What the workbench adds to a document. */
export interface Live extends SourceEdits {
  /** Both apply what is in an open box first. Without a sentence, all are restored. */
  strike(sentence: number): void;
  restore(sentence?: number): void;
  /** What is in the open box. */
  typing?: SentenceEdit;
  /** Applies any other open box first. */
  open(sentence: number): void;
  /** Nothing closes the box, and discards what it holds. */
  type(typing?: SentenceEdit): void;
  apply(): void;
  methods: readonly string[];
  attribute(decision: number, method: string): void;
}

interface SentenceProps {
  live: Live;
  index: number;
}

export function SentenceTools({ live, index }: SentenceProps): VNode {
  const isEdited = live.edits.some(({ sentence }) => sentence === index);
  function open({ currentTarget }: { currentTarget: HTMLElement }): void {
    // Safari gives a pressed button no focus, and the box takes its own from here.
    currentTarget.focus();
    live.open(index);
  }
  const action = isEdited ? "Restore" : "Strike";
  return (
    <td class="tools unsaved">
      <button
        type="button"
        aria-label={`${action} sentence ${index + 1}`}
        disabled={live.typing?.sentence === index}
        onClick={() => (isEdited ? live.restore : live.strike)(index)}
      >
        {action}
      </button>
      <button type="button" id={`edit-${index}`} aria-label={`Edit sentence ${index + 1}`} onClick={open}>
        Edit
      </button>
    </td>
  );
}

export function EditedSentence({ parts, isEdited, original }: ChangedSentence & { original: string }): VNode {
  if (parts.length === 0) return <del dir="auto">{original}</del>;
  const Text = isEdited ? "ins" : "span";
  const unread = (text: string): VNode => (
    <span class="unread">
      <b>{glossed`✂ [Cut off] after your changes:`}</b> {text}
    </span>
  );
  return <Text dir="auto">{parts.map(({ text, isRead }) => (isRead ? text : unread(text)))}</Text>;
}

export function SentenceBox({ live, index }: SentenceProps): VNode {
  const box = useRef<HTMLTextAreaElement>(null);
  // Only if its own button opened it, and not another tab or a reload.
  useLayoutEffect(() => (document.activeElement?.id === `edit-${index}` ? box.current?.focus() : undefined), []);

  function close(keep: boolean): void {
    if (keep) live.apply();
    else live.type(undefined);
    document.getElementById(`edit-${index}`)?.focus();
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    close(event.key === "Enter");
  }
  return (
    <div class="typing">
      <textarea
        ref={box}
        rows={3}
        dir="auto"
        aria-label={`Sentence ${index + 1}`}
        value={live.typing?.text}
        onInput={({ currentTarget }) => live.type({ sentence: index, text: currentTarget.value })}
        onKeyDown={onKeyDown}
      />
      <Button primary run={() => close(true)}>
        Apply
      </Button>
      <Button run={() => close(false)}>Discard</Button>
    </div>
  );
}
