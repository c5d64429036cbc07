// What every part of the workbench works with, and the rule for showing a result that arrives.
import { type Changes, go, textAt } from "../address.ts";
import type { Requests } from "./requests.ts";
import type { Change } from "./state/database.ts";
import type { State } from "./state/open.ts";

export interface Bench extends State {
  requests: Requests;
}

/** Notes which view and result are shown, and later tells whether they still are. */
export function watchPlace(): () => boolean {
  const place = (): string => ["view", "doc", "check"].map(textAt).join();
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

/** Removes values from the store, and offers to put them back. */
export async function removeWithUndo({ store, requests }: Bench, text: string, keys: Change[]): Promise<void> {
  const removed = keys.flatMap(({ table, id }) => {
    const value = store.get(table, id);
    return value ? [{ table, id, value } as Change] : [];
  });
  // Whatever has taken a value's place since is the later work, and stays.
  const undo = (): unknown => store.apply(...removed.filter(({ table, id }) => !store.get(table, id)));
  requests.say({ text, action: { label: "Undo", run: undo } });
  await store.apply(...keys);
  // There may be room now for what did not fit.
  store.saveAgain();
}
