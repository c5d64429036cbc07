import type { VNode } from "preact";

/** What a reader must know before trusting the risks, above every view of them. */
export function Caveats({ notes = [], truncated }: { notes?: readonly string[]; truncated?: boolean }): VNode {
  return (
    <>
      {notes.map((note) => (
        <p key={note} class="notice">
          {note}
        </p>
      ))}
      {truncated && (
        <p class="notice">
          ✂ The model read only the start of this source, so a word that rests on the rest may seem riskier than it is.
          The search for evidence covers all of it.
        </p>
      )}
    </>
  );
}
