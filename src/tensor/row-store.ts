import { type Floats, integers, zeros } from "./array.ts";
import type { Engine } from "./engine.ts";
import { type Feeds, Held } from "./held.ts";
import { concat, gather, input } from "./ops.ts";

/** Named arrays [1, rows, width] that grow together, wherever the engine holds values. */
export interface RowStore extends Disposable {
  values(): Feeds;
  append(rows: Feeds): Promise<void>;
  /** Closes up over all rows but these, which are in order and include those that it began with. */
  keep(rows: readonly number[]): Promise<void>;
}

/** Makes a store, which begins with the first rows of some values and never changes those. */
export type NewRowStore = (values: Feeds | undefined, rows: number) => Promise<RowStore>;

export function rowStores(engine: Engine, names: readonly string[], width: number): NewRowStore {
  const each = <T>(make: (name: string) => T, prefix = ""): Record<string, T> =>
    Object.fromEntries(names.map((name) => [prefix + name, make(name)]));
  const empty = each(() => zeros([1, 0, width]));

  /** Buffers double when they are full, so a row is copied about once. */
  function inMemory(buffers: Record<string, Float32Array>, rows: number): RowStore {
    return {
      values: () => each((name) => ({ data: buffers[name].subarray(0, rows * width), shape: [1, rows, width] })),
      async append(added) {
        for (const name of names) buffers[name] = appended(buffers[name], rows * width, (added[name] as Floats).data);
        rows += added[names[0]].shape[1];
      },
      async keep(kept) {
        for (const [to, from] of kept.entries()) {
          if (to === from) continue;
          for (const name of names) buffers[name].copyWithin(to * width, from * width, (from + 1) * width);
        }
        rows = kept.length;
      },
      [Symbol.dispose]() {},
    };
  }

  const kept = input(["kept"], "int32");
  const inputs = {
    ...each(() => input([1, "old", width]), "old_"),
    ...each(() => input([1, "new", width]), "new_"),
    kept,
  } as Record<string, typeof kept>;
  const joining = engine.program({
    inputs,
    outputs: {},
    held: each((name) => concat([gather(inputs[`old_${name}`], kept, -2), inputs[`new_${name}`]], -2)),
  });

  function joined(old: Feeds, rows: readonly number[], added: Feeds): Promise<Held> {
    const feeds = { ...each((name) => old[name], "old_"), ...each((name) => added[name], "new_") };
    return joining.hold({ ...feeds, kept: integers(rows) });
  }

  function onDevice(held: Held): RowStore {
    async function replace(rows: readonly number[], added: Feeds): Promise<void> {
      using old = held;
      held = await joined(old.values, rows, added);
    }
    return {
      values: () => held.values,
      append: (added) => replace(upTo(held.values[names[0]].shape[1]), added),
      keep: (rows) => replace(rows, empty),
      [Symbol.dispose]: () => held[Symbol.dispose](),
    };
  }

  return async (values = empty, rows) => {
    if (engine.holdsOnDevice) return onDevice(rows > 0 ? await joined(values, upTo(rows), empty) : new Held(empty));
    // A view is full, so the first rows appended to it go into a new buffer.
    return inMemory(
      each((name) => (values[name] as Floats).data.subarray(0, rows * width)),
      rows,
    );
  };
}

const upTo = (count: number): number[] => [...Array(count).keys()];

/** The buffer with `values` written at `used`, or a copy of twice the size if they do not fit. */
function appended(buffer: Float32Array, used: number, values: Float32Array): Float32Array {
  let roomy = buffer;
  if (used + values.length > buffer.length) {
    roomy = new Float32Array(2 * (used + values.length));
    roomy.set(buffer);
  }
  roomy.set(values, used);
  return roomy;
}
