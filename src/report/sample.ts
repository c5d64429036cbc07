import { seededRandom } from "../stats/random.ts";

export interface SampleLimits {
  items: number;
  /** Of the sizes that `make` reports. One item is always kept, however large. */
  bytes: number;
}

export interface Sample<Item> {
  /** `make` is called only for an item that is kept for now. Given tickets make a ranking, in which the first of equals wins. */
  offer(make: () => { item: Item; bytes: number }, ticket?: number): void;
  /** Those that were kept, in the order in which they came. */
  items(): Item[];
  offered(): number;
}

/** A uniform sample of a stream, the same every time: each item draws a ticket, and the lowest tickets stay. */
export function createSample<Item>(limits: SampleLimits): Sample<Item> {
  const random = seededRandom(0);
  const byTicket: { item: Item; bytes: number; ticket: number; place: number }[] = [];
  let [offered, bytes, lowestRefused] = [0, 0, Infinity];
  return {
    offer(make, ticket = random()) {
      const place = offered++;
      if (ticket >= lowestRefused) return;
      const entry = { ...make(), ticket, place };
      byTicket.splice(byTicket.findLastIndex((each) => each.ticket <= ticket) + 1, 0, entry);
      bytes += entry.bytes;
      while (byTicket.length > limits.items || (bytes > limits.bytes && byTicket.length > 1)) {
        const [refused] = byTicket.splice(-1);
        bytes -= refused.bytes;
        lowestRefused = refused.ticket;
      }
    },
    items: () => byTicket.toSorted((a, b) => a.place - b.place).map(({ item }) => item),
    offered: () => offered,
  };
}
