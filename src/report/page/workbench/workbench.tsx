import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useReducer, useState } from "preact/hooks";
import type { RunFacts } from "../../data.ts";
import { type DocumentOutline, outlineOf } from "../../documents.ts";
import type { Setup } from "../../workbench-api.ts";
import { choiceAt, textAt } from "../address.ts";
import { documentViews } from "../explain/views.tsx";
import { withCaveats } from "../ground/caveats.tsx";
import { Shell, type View } from "../shell.tsx";
import type { Bench } from "./bench.ts";
import { Dock } from "./dock.tsx";
import { Editor } from "./editor.tsx";
import { SaveButton } from "./files.tsx";
import { LiveCheck } from "./live-check.tsx";
import { DocumentTools, LiveDocument } from "./live-document.tsx";
import { usePinned } from "./pinning.ts";
import { Removed } from "./removed.tsx";
import { useRequests } from "./requests.ts";
import { modelOf, Results } from "./results.tsx";
import { openState, type State } from "./state/open.ts";
import { entriesIn } from "./state/store.ts";
import type { Entry, Explained } from "./state/tables.ts";

const MIXED = "These explanations are by several models. Choose one under System to see it alone.";

export function Workbench({ run, setup }: { run: RunFacts; setup: Setup }): VNode | null {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const [state, setState] = useState<State>();
  useLayoutEffect(() => void openState(redraw).then(setState), []);
  const requests = useRequests(setup);
  return state ? <Views run={{ ...run, ...factsIn(requests.setup) }} bench={{ ...state, requests }} /> : null;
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
    outlineOf(result, `Explanation ${i + 1}`, areMixed ? models[i] : undefined),
  );
}

function Views({ run, bench }: { run: RunFacts; bench: Bench }): VNode {
  const { store } = bench;
  const [explanations, checks] = [entriesIn(store, "explanations"), entriesIn(store, "checks")];
  const outlines = useMemo(() => outlinesOf(explanations), [store.all("explanations"), store.all("removed")]);
  const doc = usePinned("doc", explanations, textAt("view") === "document");
  const check = usePinned("check", checks, textAt("view") === "support");
  const entry = explanations[doc];

  const showWrite = (): VNode => (
    <div class="stack">
      <Editor bench={bench} />
      <Results bench={bench} />
      <Removed bench={bench} />
    </div>
  );
  const showDocument = (): VNode => (
    <LiveDocument
      key={entry.id}
      bench={bench}
      entry={entry}
      outline={outlines[doc]}
      index={doc}
      total={outlines.length}
    />
  );
  const showCheck = (): VNode => <LiveCheck bench={bench} checks={checks} index={check} />;
  const explaining = documentViews(run, outlines, showDocument).map((view) =>
    view.name === "map" && outlines[0].system ? withCaveats([MIXED], view) : view,
  );
  const views: View[] = [
    { name: "write", label: "Write", show: showWrite },
    ...explaining,
    ...(checks.length > 0 ? [{ name: "support", label: "Support", show: showCheck }] : []),
  ];
  const view = choiceAt("view", ["", ...views.map(({ name }) => name)]);

  const table = view === "support" ? "checks" : explaining.some(({ name }) => name === view) && "explanations";
  return (
    <Shell run={run} views={views}>
      <Dock bench={bench}>
        {table && (
          <>
            {view === "document" && <DocumentTools bench={bench} entry={entry} />}
            <SaveButton bench={bench} table={table} />
          </>
        )}
      </Dock>
    </Shell>
  );
}
