// The tables in IndexedDB. Each value has a key of its own, so a tab writes only what it has changed.
import { type IDBPDatabase, openDB } from "idb";
import type { Tables } from "./tables.ts";

const NAME = "sumscope-workbench";
/** Version 2 added the table `removed`, whose results a page of version 1 would still show. */
const VERSION = 2;
const VALUES = "values";

/** Without a value, it removes one. */
export type Change = { [Name in keyof Tables]: { table: Name; id: string; value?: Tables[Name] } }[keyof Tables];

export interface Database {
  readAll(): Promise<Change[]>;
  /** All of them are written, or none. */
  write(changes: readonly Change[]): Promise<void>;
}

export function openDatabase(): Database {
  let connection: Promise<IDBPDatabase> | undefined;

  /** After a failure, such as the site's data being cleared, the next attempt connects anew. */
  async function connected<Result>(work: (database: IDBPDatabase) => Promise<Result>): Promise<Result> {
    try {
      connection ??= openDB(NAME, VERSION, {
        upgrade: (database, from) => from < 1 && database.createObjectStore(VALUES, { keyPath: ["table", "id"] }),
        blocking: (_from, _to, { target }) => (target as IDBDatabase).close(),
      });
      return await work(await connection);
    } catch (error) {
      connection = undefined;
      throw error;
    }
  }

  return {
    readAll: () => connected((database) => database.getAll(VALUES)),
    write: (changes) =>
      connected(async (database) => {
        const transaction = database.transaction(VALUES, "readwrite");
        const { store, done } = transaction;
        const requests = changes.map((each) => (each.value ? store.put(each) : store.delete([each.table, each.id])));
        // Left to commit by itself, it would be dropped by a reload that follows at once.
        transaction.commit();
        await Promise.all([...requests, done]);
      }),
  };
}
