import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useReducer, useState } from "preact/hooks";
import type { RunFacts } from "../../data.ts";
import { type DocumentOutline, outlineOf } from "../../documents.ts";
import type { Setup } from "../../workbench-api.ts";
import { textAt } from "../address.ts";
import { documentViews } from "../explain/document.tsx";
import { Button } from "../parts/controls.tsx";
import { Shell, view } from "../shell.tsx";
import { type Bench, usePinned } from "./bench.ts";
import { LiveCheck } from "./checking.tsx";
import { Editor } from "./editor.tsx";
import { DocumentTools, LiveDocument } from "./explaining.tsx";
import { SaveButton } from "./files.tsx";
import { Removed } from "./removed.tsx";
import { Requests } from "./requests.ts";
import { modelOf, Results } from "./results.tsx";
import { Store } from "./state/store.ts";
import { openTab } from "./state/tab.ts";
import type { Entry, Explained } from "./state/tables.ts";

const MIXED = "These explanations are by several models. Choose one under System to see it alone.";

export function Workbench({ run, setup }: { run: RunFacts; setup: Setup }): VNode | null {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const [bench, setBench] = useState<Bench>();
  useLayoutEffect(() => void openBench(setup, redraw).then(setBench), []);
  return bench ? <Views run={{ ...run, ...factsIn(bench.requests.setup) }} bench={bench} /> : null;
}

async function openBench(setup: Setup, redraw: () => void): Promise<Bench> {
  const store = new Store(redraw);
  await store.load();
  return { store, tab: await openTab(store), requests: new Requests(setup, redraw) };
}

/** Of the server as it is now. Each result has its own notes. */
function factsIn({ explain: { signature, settings, models }, cover }: Setup): Partial<RunFacts> {
  return { signature, settings, models: { ...models, ...cover.models } };
}

/** Several models are told apart as a run's systems are. */
function outlinesOf(explanations: readonly Entry<Explained>[]): DocumentOutline[] {
  const models = explanations.map(({ result }) => modelOf(result));
  const areMixed = new Set(models).size > 1;
  return explanations.map(({ result }, i) =>
    outlineOf(result, { label: `Explanation ${i + 1}`, system: areMixed ? models[i] : undefined }),
  );
}

function Views({ run, bench }: { run: RunFacts; bench: Bench }): VNode {
  const { store } = bench;
  const [explanations, checks] = [store.entries("explanations"), store.entries("checks")];
  const outlines = useMemo(() => outlinesOf(explanations), [store.all("explanations"), store.all("removed")]);
  const doc = usePinned("doc", explanations, textAt("view") === "document");
  const check = usePinned("check", checks, textAt("view") === "support");
  const entry = explanations[doc];

  const write = (
    <div class="stack">
      <Editor bench={bench} />
      <Results bench={bench} />
      <Removed bench={bench} />
    </div>
  );
  const document = <LiveDocument key={entry?.id} bench={bench} entry={entry} outlines={outlines} index={doc} />;
  const explaining = documentViews(run, outlines, document).map((each) =>
    each.name === "map" && outlines[0].system ? { ...each, notes: [MIXED, ...(each.notes ?? [])] } : each,
  );
  const support = view("support", "Support", <LiveCheck bench={bench} checks={checks} index={check} />);
  const views = [view("write", "Write", write), ...explaining, ...(checks.length > 0 ? [support] : [])];
  const open = views.find(({ name }) => name === textAt("view")) ?? views[0];
  const table = open === support ? "checks" : explaining.includes(open) && "explanations";
  return (
    <Shell run={run} views={views}>
      {/* It stays at the foot of the window. */}
      <div class="dock">
        <StorageFailure bench={bench} />
        <div role="status">
          <Activity requests={bench.requests} />
        </div>
        {table && (
          <div class="row tools">
            {open.name === "document" && <DocumentTools bench={bench} entry={entry} />}
            <SaveButton bench={bench} table={table} />
          </div>
        )}
      </div>
    </Shell>
  );
}

function StorageFailure({ bench }: { bench: Bench }): VNode | null {
  const failure = bench.store.failure();
  if (!failure) return null;
  return (
    <div class="row failed" role="alert">
      <p>
        Your latest work is not saved in this browser, since {failure}. Before you close or reload this tab, save it to
        a file. To make room, remove some results under Write, and delete them for good.
      </p>
      <SaveButton bench={bench} table="drafts" />
      <Button run={() => bench.store.saveAgain()}>Try again</Button>
    </div>
  );
}

function Activity({ requests }: { requests: Requests }): VNode | null {
  const { running, messages } = requests;
  if (!running && messages.length === 0) return null;
  const { task, share, note } = running ?? {};
  const offer = messages.find(({ action }) => action);
  function accept(): void {
    offer?.action?.run();
    requests.dismiss(offer);
  }
  return (
    <div class={messages.some(({ isError }) => isError) ? "row activity failed" : "row activity"}>
      {running && <progress key={!share} aria-label={task} {...(share ? { value: share } : undefined)} />}
      <p>{[running && `${task}…`, note, ...messages.map(({ text }) => text)].filter(Boolean).join(" ")}</p>
      {offer && (
        <Button primary run={accept}>
          {offer.action?.label}
        </Button>
      )}
      <Button run={() => (running ? requests.cancel() : requests.dismiss())}>{running ? "Cancel" : "Dismiss"}</Button>
    </div>
  );
}
