// A source sentence as it was edited, and the workbench's controls on it.
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Term } from "../parts/term.tsx";
import type { ChangedSentence } from "./edited-source.ts";
import type { Live } from "./live.ts";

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
  return (
    <Text dir="auto">
      {parts.map(({ text, isRead }, i) =>
        isRead ? (
          text
        ) : (
          <span key={i} class="unread">
            <b>
              ✂ <Term name="Cut off" /> after your changes:
            </b>{" "}
            {text}
          </span>
        ),
      )}
    </Text>
  );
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
      <button type="button" class="primary" onClick={() => close(true)}>
        Apply
      </button>
      <button type="button" onClick={() => close(false)}>
        Discard
      </button>
    </div>
  );
}
