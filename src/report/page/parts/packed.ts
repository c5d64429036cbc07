import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Packed } from "../../documents.ts";
import { indexAt } from "../address.ts";

const MOST_KEPT = 12;
/** Neighbours are unpacked once the item itself is on screen. */
const AHEAD_AFTER_MS = 150;

/** The most recently unpacked is last. */
const unpacked = new Map<Packed, unknown>();

async function unpack(item: Packed): Promise<void> {
  if (unpacked.has(item)) return;
  const packed = atob(document.getElementById(item.packed ?? "")?.textContent ?? "");
  const bytes = new Uint8Array(packed.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = packed.charCodeAt(i);
  const stream = new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"));
  unpacked.set(item, await new Response(stream).json());
  if (unpacked.size > MOST_KEPT) unpacked.delete([...unpacked.keys()][0]);
}

/** For an item that is likely to be asked for next. If it is damaged, that is said only then. */
export function unpackAhead(item?: Packed): void {
  if (item?.packed) unpack(item).catch(() => {});
}

/** The details of the item that the address names. Until they are unpacked the one before stays, so that the page does not flash. */
export function useUnpacked<Details>(items: readonly Packed[]): { index: number; details: Details } | undefined {
  const index = indexAt("doc", items.length) ?? 0;
  const item = items[index];
  const shown = useRef<{ index: number; details: Details }>();
  const [outcome, setOutcome] = useState<{ failed?: number }>({});
  if (unpacked.has(item)) shown.current = { index, details: unpacked.get(item) as Details };
  useLayoutEffect(() => {
    if (!unpacked.has(item))
      unpack(item).then(
        () => setOutcome({}),
        () => setOutcome({ failed: index }),
      );
    const timer = setTimeout(() => [items[index + 1], items[index - 1]].forEach(unpackAhead), AHEAD_AFTER_MS);
    return () => clearTimeout(timer);
  }, [index]);
  if (outcome.failed === index) throw new Error("This part of the file is damaged.");
  return shown.current;
}
