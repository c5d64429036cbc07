import type { VNode } from "preact";
import type { View } from "../shell.tsx";

/** What a reader must know before trusting the results, above every view of them. */
export function Caveats({ notes = [] }: { notes?: readonly string[] }): VNode {
  return (
    <>
      {notes.map((note) => (
        <p key={note} class="notice">
          {note}
        </p>
      ))}
    </>
  );
}

export const withCaveats = (notes: readonly string[] | undefined, view: View): View => ({
  ...view,
  show: () => (
    <>
      <Caveats notes={notes} />
      {view.show()}
    </>
  ),
});
