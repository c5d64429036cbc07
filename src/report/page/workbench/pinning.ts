// Links name a result by its number, which changes when an earlier one is removed, perhaps in another tab. So the
// address also holds the id that goes with the number, as in `check=2&check-is=2_ID`.
import { useLayoutEffect } from "preact/hooks";
import { go, indexAt, textAt } from "../address.ts";

type Key = "doc" | "check";

/** Nothing if a link has changed the number since. */
export function pinnedId(key: Key): string | undefined {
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
