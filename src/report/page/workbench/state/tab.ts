// Each open tab has a draft of its own, so that pasting in one never overwrites what was typed in another.
import { newDraft, withReplaced } from "./drafts.ts";
import { openLines } from "./saved-lines.ts";
import type { Store } from "./store.ts";

const KEY = "sumscope-draft";
/** For the page before a reload to let go. */
const HANDOVER_MS = 1000;

/**
 * The name of this tab's draft: the one that it had before a reload, or else the first that no open tab holds. So the
 * draft of a closed tab comes back in the next, and a duplicated tab gets another.
 */
async function claimDraft(): Promise<string> {
  const before = sessionStorage.getItem(KEY);
  if (before !== null && (await hold(before, { signal: AbortSignal.timeout(HANDOVER_MS) }))) return before;
  for (let tab = 1; ; tab++) {
    const name = `tab ${tab}`;
    if (!(await hold(name, { ifAvailable: true }))) continue;
    sessionStorage.setItem(KEY, name);
    return name;
  }
}

/** Those of some drafts that belong to a tab, but to none that is open. */
export async function closedAmong(drafts: readonly string[]): Promise<string[]> {
  const { held = [] } = await navigator.locks.query();
  return drafts.filter((draft) => draft.startsWith("tab ") && !held.some(({ name }) => name === draft));
}

/** Takes a lock for as long as the page lives, if it can. */
function hold(name: string, options: LockOptions): Promise<boolean> {
  return new Promise((resolve, reject) => {
    navigator.locks
      .request(name, options, (lock) => {
        resolve(lock !== null);
        return lock && new Promise(() => {});
      })
      .catch((error: unknown) => (options.signal?.aborted ? resolve(false) : reject(error)));
  });
}

/** The name of this tab's draft, which gets whatever the page of release 0.1.0 left in the tab. */
export async function openTab(store: Store): Promise<string> {
  // The page works without either. A browser that keeps nothing for this site refuses both, and the store says so.
  const tab = await claimDraft().catch(() => crypto.randomUUID());
  await takeOverSession(store, tab).catch(() => {});
  return tab;
}

/** That page kept its draft in sessionStorage, and its results there under their signature. Each goes once it is saved. */
async function takeOverSession(store: Store, tab: string): Promise<void> {
  for (const [key, text] of Object.entries(sessionStorage)) {
    let saved = false;
    if (key === "draft") {
      const { methods, allDecisions, source, summary, summaryTokens } = JSON.parse(text);
      // Another program may have been served at this address.
      if (typeof source !== "string" || typeof summary !== "string") continue;
      const draft = withReplaced(store.get("drafts", tab) ?? newDraft(), { source, summary, summaryTokens });
      saved = await store.apply({ table: "drafts", id: tab, value: { ...draft, options: { methods, allDecisions } } });
    } else if (/^(checks )?explain\|/.test(key)) {
      // A check has its own signature.
      const lines = JSON.parse(text).map((result: object) => JSON.stringify({ signature: key, ...result }));
      const { added, faults } = openLines(store, lines);
      saved = (await store.apply(...added.flat())) && faults.length === 0;
    }
    if (saved) sessionStorage.removeItem(key);
  }
}
