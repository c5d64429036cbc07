// The tables in IndexedDB. Each value has a key of its own, so a tab writes only what it has changed.
import type { Tables } from "./tables.ts";

const NAME = "sumscope-workbench";
const VERSION = 1;
const VALUES = "values";

/** Without a value, it removes one. */
export type Change = { [Name in keyof Tables]: { table: Name; id: string; value?: Tables[Name] } }[keyof Tables];

export interface Database {
  readAll(): Promise<Change[]>;
  /** All of them are written, or none. */
  write(changes: readonly Change[]): Promise<void>;
}

export function openDatabase(): Database {
  let connection: Promise<IDBDatabase> | undefined;

  async function connect(): Promise<IDBDatabase> {
    const request = indexedDB.open(NAME, VERSION);
    request.onupgradeneeded = () => request.result.createObjectStore(VALUES, { keyPath: ["table", "id"] });
    const database = await resultOf(request);
    database.onversionchange = () => database.close();
    return database;
  }

  /** After a failure, such as the site's data being cleared, the next attempt connects anew. */
  async function values(mode: IDBTransactionMode): Promise<IDBObjectStore> {
    try {
      connection ??= connect();
      return (await connection).transaction(VALUES, mode).objectStore(VALUES);
    } catch (error) {
      connection = undefined;
      throw error;
    }
  }

  return {
    readAll: async () => resultOf((await values("readonly")).getAll()),
    async write(changes) {
      const store = await values("readwrite");
      const { transaction } = store;
      for (const change of changes) {
        if (change.value) store.put(change);
        else store.delete([change.table, change.id]);
      }
      // Left to commit by itself, it would be dropped by a reload that follows at once.
      transaction.commit();
      await new Promise((resolve, reject) => {
        transaction.oncomplete = resolve;
        transaction.onabort = () => reject(transaction.error);
      });
    },
  };
}

function resultOf<Result>(request: IDBRequest<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}
