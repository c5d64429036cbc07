// The workbench's one store. A change shows at once, is saved at once, and then reaches the other tabs.
import { messageOf } from "../../../../errors.ts";
import { withOneProbe } from "../../../../records/one-probe.ts";
import { type Change, openDatabase } from "./database.ts";
import type { ResultTable, Tables } from "./tables.ts";

export interface Store {
  get<Name extends keyof Tables>(table: Name, id: string): Tables[Name] | undefined;
  /** A new map whenever the table has changed. */
  all<Name extends keyof Tables>(table: Name): ReadonlyMap<string, Tables[Name]>;
  /** Resolves to whether the changes were saved. If not, they last as long as the page, and `failure` says why. */
  apply(...changes: Change[]): Promise<boolean>;
  failure(): string | undefined;
  saveAgain(): void;
}

export async function openStore(redraw: () => void): Promise<Store> {
  const database = openDatabase();
  const tables: { [Name in keyof Tables]: ReadonlyMap<string, Tables[Name]> } = {
    explanations: new Map(),
    checks: new Map(),
    revisions: new Map(),
    drafts: new Map(),
    removed: new Map(),
  };
  /** Why each value that differs from the saved one does so, by its table and id. */
  const unsaved = new Map<string, { table: keyof Tables; id: string; reason: string }>();
  let unread: string | undefined;

  function show(changes: readonly Change[]): void {
    for (const name of new Set(changes.map(({ table }) => table))) {
      const values = new Map<string, unknown>(tables[name]);
      for (const { id, value } of changes.filter(({ table }) => table === name)) {
        if (value) values.set(id, value);
        else values.delete(id);
      }
      Object.assign(tables, { [name]: values });
    }
    redraw();
  }

  const otherTabs = new BroadcastChannel("sumscope-workbench");
  otherTabs.onmessage = ({ data }: MessageEvent<Change[]>) => show(data);

  async function save(changes: readonly Change[]): Promise<boolean> {
    const reason = await database.write(changes).then(() => undefined, reasonFor);
    for (const { table, id } of changes) {
      if (reason) unsaved.set(`${table} ${id}`, { table, id, reason });
      else unsaved.delete(`${table} ${id}`);
    }
    if (!reason) otherTabs.postMessage(changes);
    redraw();
    return !reason;
  }

  addEventListener("beforeunload", (event) => unsaved.size > 0 && event.preventDefault());
  await database.readAll().then(
    (changes) => show(changes.map(upgraded)),
    (error: unknown) => {
      unread = reasonFor(error);
    },
  );

  return {
    get: (table, id) => tables[table].get(id),
    all: (table) => tables[table],
    apply(...changes) {
      show(changes);
      return save(changes);
    },
    failure: () => [...unsaved.values()].at(-1)?.reason ?? unread,
    saveAgain() {
      // One at a time, so that as much is saved as fits.
      for (const { table, id } of unsaved.values()) save([{ table, id, value: tables[table].get(id) } as Change]);
    },
  };
}

function upgraded(change: Change): Change {
  if (change.table !== "explanations" || !change.value) return change;
  return { ...change, value: { ...change.value, result: withOneProbe(change.value.result) } };
}

function reasonFor(error: unknown): string {
  const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
  return isFull ? "its storage is full" : `its storage cannot be used (${messageOf(error).replace(/\.$/, "")})`;
}

/** The oldest first, without those that were removed. */
export function entriesIn<Name extends ResultTable>(store: Store, table: Name): Tables[Name][] {
  return [...store.all(table).values()].filter(({ id }) => !store.get("removed", id)).sort((a, b) => a.added - b.added);
}
