// Each open tab has a draft of its own, so that pasting in one never overwrites what was typed in another.

const KEY = "sumscope-draft";
/** For the page before a reload to let go. */
const HANDOVER_MS = 1000;

/**
 * The name of this tab's draft: the one that it had before a reload, or else the first that no open tab holds. So the
 * draft of a closed tab comes back in the next, and a duplicated tab gets another.
 */
export async function claimDraft(): Promise<string> {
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
