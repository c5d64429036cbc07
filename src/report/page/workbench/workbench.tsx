import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Attributed, Explanation } from "../../../explain/explanation.ts";
import type { RunFacts } from "../../data.ts";
import { outlineOf } from "../../documents.ts";
import type { Check, Texts, WorkbenchStatus } from "../../workbench-api.ts";
import { go, indexAt } from "../address.ts";
import { documentAddress } from "../explain/selection.ts";
import { documentViews } from "../explain/views.tsx";
import { download } from "../parts/download.ts";
import { Shell } from "../shell.tsx";
import { ActivityBar } from "./activity-bar.tsx";
import { type Draft, Editor } from "./editor.tsx";
import { useKept } from "./kept.ts";
import { checkAddress, LiveCheck } from "./live-check.tsx";
import { LiveDocument } from "./live-document.tsx";
import { useRequests } from "./requests.ts";

export function Workbench({ run, status }: { run: RunFacts; status: WorkbenchStatus }): VNode {
  const [draft, setDraft] = useKept<Draft>("draft", { source: "", summary: "", ...status.defaults });
  // Under the signature, so that one model's results are never shown as another's.
  const [explanations, setExplanations] = useKept<Explanation[]>(status.signature, []);
  const [checks, setChecks] = useKept<Check[]>(`checks ${status.signature}`, []);
  const outlines = useMemo(
    () => explanations.map((each, i) => outlineOf(each, `Explanation ${i + 1}`)),
    [explanations],
  );
  const requests = useRequests();
  const change = (changes: Partial<Draft>): void => setDraft((before) => ({ ...before, ...changes }));

  async function generate(): Promise<void> {
    const result = await requests.ask("summarize", { source: draft.source });
    if (result) change({ summary: result.summary, summaryTokens: result.summaryTokens });
  }

  async function explain(texts: Texts): Promise<void> {
    const result = await requests.ask("explain", {
      ...draft,
      ...texts,
      summary: texts.summary.trim() ? texts.summary : undefined,
    });
    if (!result) return;
    setExplanations((before) => [...before, result]);
    go(documentAddress(explanations.length), "push");
  }

  async function check(): Promise<void> {
    const { source, summary } = draft;
    const result = await requests.ask("ground", { source, summary: summary.trim() ? summary : undefined });
    if (!result) return;
    // The model's own summary becomes the draft, ready to be edited, unless one was typed in the meantime.
    const { summary: written, summaryTokens } = result;
    if (summaryTokens)
      setDraft((before) => (before.summary.trim() ? before : { ...before, summary: written, summaryTokens }));
    setChecks((before) => [...before, result]);
    go(checkAddress(checks.length), "push");
  }

  const index = indexAt("doc", explanations.length) ?? explanations.length - 1;
  const addScores = (decision: number, scores: Attributed): void =>
    setExplanations((before) => before.with(index, withScores(before[index], decision, scores)));
  const showDocument = (): VNode => (
    <LiveDocument
      key={index}
      explanation={explanations[index]}
      outline={outlines[index]}
      index={index}
      total={explanations.length}
      methods={status.methods}
      requests={requests}
      addScores={addScores}
      explain={explain}
    />
  );
  const showEditor = (): VNode => (
    <Editor
      status={status}
      draft={draft}
      busy={Boolean(requests.activity.doing)}
      change={change}
      generate={generate}
      explain={() => explain(draft)}
      check={check}
    />
  );
  const showCheck = (): VNode => <LiveCheck checks={checks} draft={draft} change={change} check={check} />;
  const views = [
    { name: "write", label: "Write", show: showEditor },
    ...documentViews(run, outlines, showDocument),
    ...(checks.length > 0 ? [{ name: "support", label: "Support", show: showCheck }] : []),
  ];
  const save = (title: string, results: readonly object[]): void =>
    download(title, "jsonl", results.map((each) => `${JSON.stringify(each)}\n`).join(""));

  return (
    <Shell run={run} views={views}>
      {explanations.length > 0 && (
        <p class="pager">
          Explanations last as long as this tab.
          <button type="button" onClick={() => save("explanations", explanations)}>
            Save them as JSON Lines
          </button>
        </p>
      )}
      {checks.length > 0 && (
        <p class="pager">
          Checks of support last as long as this tab.
          <button type="button" onClick={() => save("checks", checks)}>
            Save the checks as JSON Lines
          </button>
        </p>
      )}
      <ActivityBar requests={requests} />
    </Shell>
  );
}

function withScores(explanation: Explanation, index: number, scores: Attributed): Explanation {
  const before = explanation.decisions[index];
  const attribution = { ...before.attribution, ...scores.attribution };
  const sentenceAttribution = { ...before.sentenceAttribution, ...scores.sentenceAttribution };
  return {
    ...explanation,
    decisions: explanation.decisions.with(index, { ...before, ...scores, attribution, sentenceAttribution }),
  };
}
