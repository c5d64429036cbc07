// Opens the store for this tab, with whatever the page of release 0.1.0 left in it.
import { newDraft, withReplaced } from "./drafts.ts";
import { openLines } from "./saved-lines.ts";
import { openStore, type Store } from "./store.ts";
import { claimDraft } from "./tab-draft.ts";

export interface State {
  store: Store;
  /** The id of this tab's draft. */
  tab: string;
}

export async function openState(redraw: () => void): Promise<State> {
  const store = await openStore(redraw);
  const state = { store, tab: crypto.randomUUID() as string };
  try {
    state.tab = await claimDraft();
    await takeOverSession(state);
  } catch {
    // The page works without either. A browser that keeps nothing for this site refuses both, and the store says so.
  }
  return state;
}

/** That page kept its draft in sessionStorage, and its results there under their signature. Each goes once it is saved. */
async function takeOverSession({ store, tab }: State): Promise<void> {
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
