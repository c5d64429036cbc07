// Saving results as JSON Lines, and opening such files.
import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { count, counted } from "../format.ts";
import { Button } from "../parts/controls.tsx";
import { download } from "../parts/panel.tsx";
import type { Bench } from "./bench.ts";
import { openDraft, withSetAside } from "./state/drafts.ts";
import { draftsIn, type Opened, openLines, savedLines } from "./state/saved-lines.ts";

const MOST_FAULTS_NAMED = 3;

const SAVED = {
  checks: { noun: "check", named: "the checks" },
  explanations: { noun: "explanation", named: "them" },
  drafts: { noun: "draft", named: "the drafts" },
};

export function SaveButton({ bench: { store }, table }: { bench: Bench; table: keyof typeof SAVED }): VNode | null {
  const { length } = table === "drafts" ? draftsIn(store) : store.entries(table);
  if (length === 0) return null;
  const save = (): void => download(table, "jsonl", `${savedLines(store, table).join("\n")}\n`);
  return (
    <span class="saving">
      <span>{counted(length, SAVED[table].noun)}</span>
      <Button run={save}>Save {SAVED[table].named} as JSON Lines</Button>
    </span>
  );
}

export function OpenButton({ bench: { store, tab, requests } }: { bench: Bench }): VNode {
  const input = useRef<HTMLInputElement>(null);

  async function open(file: File): Promise<void> {
    const text = await textOf(file);
    if (text === undefined) {
      return requests.say({ text: `${file.name} cannot be read as UTF-8 text. Save it as that.`, isError: true });
    }
    const opened = openLines(store, text.split(/\r\n?|\n/));
    for (const changes of opened.added) store.apply(...changes);
    for (const texts of opened.drafts) openDraft(store, tab).update((draft) => withSetAside(draft, texts));
    requests.say({ text: `${file.name}: ${account(opened)}`, isError: opened.faults.length > 0 });
  }

  async function onChange({ currentTarget }: { currentTarget: HTMLInputElement }): Promise<void> {
    const files = [...(currentTarget.files ?? [])];
    // Or choosing the same file again would go unnoticed.
    currentTarget.value = "";
    for (const file of files) await open(file);
  }

  return (
    <>
      <Button run={() => input.current?.click()}>Open saved results</Button>
      <input ref={input} type="file" accept=".jsonl,.ndjson,.json,.txt" multiple hidden onChange={onChange} />
    </>
  );
}

const textOf = (file: File): Promise<string | undefined> =>
  file
    .arrayBuffer()
    .then((bytes) => new TextDecoder("utf-8", { fatal: true }).decode(bytes))
    .catch(() => undefined);

function account({ added, drafts, known, faults }: Opened): string {
  const unnamed = faults.length - MOST_FAULTS_NAMED;
  return [
    `${counted(added.length, "result")} opened.`,
    drafts.length > 0 && `${counted(drafts.length, "draft")} set aside, under Summary.`,
    known > 0 && `${count(known)} ${known === 1 ? "was" : "were"} here already.`,
    ...faults.slice(0, MOST_FAULTS_NAMED).map(({ line, reason }) => `Line ${line} is left out, since ${reason}.`),
    unnamed > 0 && `${counted(unnamed, "more line")} could not be read.`,
  ]
    .filter(Boolean)
    .join(" ");
}
