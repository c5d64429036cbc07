// What every part of the workbench works with, which result it shows, and the rule for showing one that arrives.
import { useLayoutEffect } from "preact/hooks";
import { type Changes, go, indexAt, textAt } from "../address.ts";
import type { Requests } from "./requests.ts";
import type { Store } from "./state/store.ts";

export interface Bench {
  store: Store;
  /** The id of this tab's draft. */
  tab: string;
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

type Key = "doc" | "check";

/**
 * Links name a result by its number, which changes when an earlier one is removed, perhaps in another tab. So the address
 * also holds the id that goes with the number, as in `check=2&check-is=2_ID`, until a link changes that number.
 */
function pinnedId(key: Key): string | undefined {
  const [number, id] = textAt(`${key}-is`).split("_");
  return number === textAt(key) ? id : undefined;
}

/** The index of the result that the address names, or else of the latest. */
export function usePinned(key: Key, entries: readonly { id: string }[], isShown: boolean): number {
  const id = pinnedId(key);
  const found = id ? entries.findIndex((entry) => entry.id === id) : indexAt(key, entries.length);
  const index = found === undefined || found < 0 ? entries.length - 1 : found;
  useLayoutEffect(() => {
    // No other result takes the place of one that is gone, or what is being typed would go into that.
    if (found === -1) go({ [key]: undefined, [`${key}-is`]: undefined, ...(isShown && { view: "write" }) });
    else if (index >= 0 && (isShown || found !== undefined) && (!id || textAt(key) !== String(index + 1)))
      go({ [key]: index + 1, [`${key}-is`]: `${index + 1}_${entries[index].id}` });
  });
  return index;
}
