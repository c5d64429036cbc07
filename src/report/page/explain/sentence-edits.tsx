// The workbench's controls on a source sentence.
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Term } from "../parts/term.tsx";
import type { Live } from "./live.ts";

interface SentenceProps {
  live: Live;
  index: number;
}

/** Whether `EditedSentence` is to take the place of the sentence's shaded text. */
export const touches = ({ changed, typing }: Live, index: number): boolean =>
  changed.has(index) || typing?.sentence === index;

export function SentenceTools({ live, index }: SentenceProps): VNode {
  const isEdited = live.isEdited(index);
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
        onClick={() => live.edit(index, isEdited ? undefined : "")}
      >
        {action}
      </button>
      <button type="button" id={`edit-${index}`} aria-label={`Edit sentence ${index + 1}`} onClick={open}>
        Edit
      </button>
    </td>
  );
}

export function EditedSentence({ live, index, original }: SentenceProps & { original: string }): VNode {
  if (live.typing?.sentence === index) return <SentenceBox live={live} index={index} />;
  const parts = live.changed.get(index) ?? [];
  if (parts.length === 0) return <del dir="auto">{original}</del>;
  const Text = live.isEdited(index) ? "ins" : "span";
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

function SentenceBox({ live, index }: SentenceProps): VNode {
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
