import fc from "fast-check";
import { expect, test } from "vitest";
import { RowTree } from "./rows.ts";

const BEFORE = [7, 8];

test("whatever is pruned, each row sees just the tokens before it, and no beginning is kept twice", () => {
  const sequence = fc.array(fc.nat(2), { minLength: 1, maxLength: 5 });
  const steps = fc.array(fc.array(sequence, { minLength: 1, maxLength: 4 }), { maxLength: 6 });
  const property = fc.property(steps, (all) => {
    const tree = new RowTree(BEFORE.length);
    let cache = BEFORE.map((token) => ({ token }));
    for (const sequences of all) {
      cache = tree.prune(sequences).map((row) => cache[row]);
      const [kept, { rows, places }] = [cache.length, tree.add(sequences)];
      cache.push(...rows);
      for (const [i, tokens] of sequences.entries()) {
        expect(places[i].at(-1)).toBeGreaterThanOrEqual(kept);
        const { sees, token, position } = cache[places[i].at(-1)];
        const seen = sees.flatMap(({ start, end }) => cache.slice(start, end).map((row) => row.token));
        expect([[...seen, token], position]).toEqual([[...BEFORE, ...tokens], seen.length]);
      }
      const beginnings = new Set(sequences.flatMap((tokens) => tokens.map((_, i) => `${tokens.slice(0, i + 1)}`)));
      expect(cache).toHaveLength(BEFORE.length + beginnings.size);
    }
  });
  fc.assert(property, { seed: 1 });
});
