// The workbench's one store. A change shows at once, is saved at once, and then reaches the other tabs.
import { type IDBPDatabase, openDB } from "idb";
import { messageOf } from "../../../../errors.ts";
import { withOneProbe } from "../../../../records/one-probe.ts";
import { groupBy } from "../../../../stats/describe.ts";
import type { Change, Entry, ResultTable, Tables } from "./tables.ts";

const NAME = "sumscope-workbench";
/** Version 2 added the table `removed`, whose results a page of version 1 would still show. */
const VERSION = 2;
/** Each value has a key of its own in here, so a tab writes only what it has changed. */
const VALUES = "values";

export class Store {
  private readonly tables = new Map<keyof Tables, ReadonlyMap<string, unknown>>();
  /** Why each value that differs from the saved one does so, by its table and id. */
  private readonly unsaved = new Map<string, { table: keyof Tables; id: string; reason: string }>();
  private readonly otherTabs = new BroadcastChannel(NAME);
  private connection?: Promise<IDBPDatabase>;
  private unread?: string;

  constructor(private readonly redraw: () => void) {
    this.otherTabs.onmessage = ({ data }: MessageEvent<Change[]>) => this.show(data);
    addEventListener("beforeunload", (event) => this.unsaved.size > 0 && event.preventDefault());
  }

  async load(): Promise<void> {
    this.unread = await this.failureOf(async (database) => this.show((await database.getAll(VALUES)).map(upgraded)));
  }

  get<Name extends keyof Tables>(table: Name, id: string): Tables[Name] | undefined {
    return this.all(table).get(id);
  }

  /** A new map whenever the table has changed. */
  all<Name extends keyof Tables>(table: Name): ReadonlyMap<string, Tables[Name]> {
    if (!this.tables.has(table)) this.tables.set(table, new Map());
    return this.tables.get(table) as ReadonlyMap<string, Tables[Name]>;
  }

  /** The oldest first, without those that were removed. */
  entries<Name extends ResultTable>(table: Name): Tables[Name][] {
    return [...this.all(table).values()].filter(({ id }) => !this.get("removed", id)).sort((a, b) => a.added - b.added);
  }

  /** Resolves to whether the changes were saved, which all are or none. If not, they last as long as the page. */
  async apply(...changes: Change[]): Promise<boolean> {
    this.show(changes);
    const reason = await this.failureOf(async (database) => {
      const transaction = database.transaction(VALUES, "readwrite");
      const { store, done } = transaction;
      const requests = changes.map((each) => (each.value ? store.put(each) : store.delete([each.table, each.id])));
      // Left to commit by itself, it would be dropped by a reload that follows at once.
      transaction.commit();
      await Promise.all([...requests, done]);
    });
    for (const { table, id } of changes) {
      if (reason) this.unsaved.set(`${table} ${id}`, { table, id, reason });
      else this.unsaved.delete(`${table} ${id}`);
    }
    if (!reason) this.otherTabs.postMessage(changes);
    this.redraw();
    return !reason;
  }

  /** Why something is not saved, if it is not. */
  failure(): string | undefined {
    return [...this.unsaved.values()].at(-1)?.reason ?? this.unread;
  }

  /** One at a time, so that as much is saved as fits. */
  saveAgain(): void {
    for (const { table, id } of this.unsaved.values()) this.apply({ table, id, value: this.get(table, id) } as Change);
  }

  private show(changes: readonly Change[]): void {
    for (const [table, own] of groupBy(changes, ({ table }) => table)) {
      const values = new Map<string, unknown>(this.all(table));
      for (const { id, value } of own) {
        if (value) values.set(id, value);
        else values.delete(id);
      }
      this.tables.set(table, values);
    }
    this.redraw();
  }

  /** Why some work on IndexedDB failed, if it did. The next attempt then connects anew, in case the site's data was cleared. */
  private async failureOf(work: (database: IDBPDatabase) => Promise<void>): Promise<string | undefined> {
    try {
      this.connection ??= openDB(NAME, VERSION, {
        upgrade: (database, from) => from < 1 && database.createObjectStore(VALUES, { keyPath: ["table", "id"] }),
        blocking: (_from, _to, { target }) => (target as IDBDatabase).close(),
      });
      await work(await this.connection);
    } catch (error) {
      this.connection = undefined;
      const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
      return isFull ? "its storage is full" : `its storage cannot be used (${messageOf(error).replace(/\.$/, "")})`;
    }
  }
}

function upgraded(change: Change): Change {
  if (change.table !== "explanations" || !change.value) return change;
  return { ...change, value: { ...change.value, result: withOneProbe(change.value.result) } };
}

let latest = 0;

export function newEntry<Result>(fields: Omit<Entry<Result>, "id" | "added">): Entry<Result> {
  latest = Math.max(latest + 1, Date.now());
  return { id: crypto.randomUUID(), added: latest, ...fields };
}
