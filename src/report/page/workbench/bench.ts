// What every part of the workbench works with, and the rule for showing a result that arrives.
import { type Changes, go, textAt } from "../address.ts";
import { pinnedId } from "./pinning.ts";
import type { Requests } from "./requests.ts";
import type { State } from "./state/open.ts";
import { toKeep, toPutBack } from "./state/removals.ts";
import type { Removal } from "./state/tables.ts";

export interface Bench extends State {
  requests: Requests;
}

/** Notes which view and result are shown, and later tells whether they still are. */
export function watchPlace(): () => boolean {
  const place = (): string => [textAt("view"), pinnedId("doc"), pinnedId("check")].join();
  const before = place();
  return () => place() === before;
}

export const isTyping = (): boolean => document.activeElement instanceof HTMLTextAreaElement;

/** A result is offered, not shown, to someone who is typing or has gone on to something else. */
export function present({ requests }: Bench, label: string, address: Changes, isStillHere: boolean): void {
  const show = (): void => go(address, "push");
  if (isStillHere && !isTyping()) show();
  else requests.say({ text: `${label} is ready.`, action: { label: "Show it", run: show } });
}

/** The offer to undo it may be missed, so the list under Write can put it back too. */
export function remove({ store, requests }: Bench, text: string, removals: Removal[], afterUndo?: () => void): void {
  store.apply(...removals.map(toKeep));
  function undo(): void {
    store.apply(...removals.flatMap((each) => toPutBack(store, each)));
    afterUndo?.();
  }
  requests.say({ text, action: { label: "Undo", run: undo } });
}
