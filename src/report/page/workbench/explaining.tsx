// Making an explanation, and what can be done with one: editing its source, and adding scores and citations.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Attributed, Explanation } from "../../../explain/explanation.ts";
import { type DocumentOutline, detailsOf } from "../../documents.ts";
import type { Texts } from "../../workbench-api.ts";
import { go } from "../address.ts";
import { DocumentView } from "../explain/document.tsx";
import { editedSource } from "../explain/edited-source.ts";
import { documentAddress } from "../explain/selection.ts";
import type { Live } from "../explain/sentence-edits.tsx";
import { counted, textIn } from "../format.ts";
import { Button } from "../parts/controls.tsx";
import { Notices } from "../parts/texts.tsx";
import { type Bench, isTyping, present, watchPlace } from "./bench.ts";
import { differences, SCORING, settingsOfMethod } from "./differences.ts";
import { removal, remove } from "./removed.tsx";
import { areSameEdits, UNCHANGED, withEdit, withTypingApplied } from "./state/revisions.ts";
import { newEntry } from "./state/store.ts";
import type { Entry, Explained, Revision } from "./state/tables.ts";

/** `heldBack` is the end of the source, which the model is not sent and the result shows as cut off. */
export async function explain(bench: Bench, { source, summary, summaryTokens }: Texts, heldBack = ""): Promise<void> {
  const { store, tab, requests } = bench;
  const isStillHere = watchPlace();
  const { methods: ticked, allDecisions } = store.get("drafts", tab)?.options ?? {};
  // They may have been ticked for another model.
  const methods = ticked?.filter((method) => requests.setup.methods.includes(method));
  const request = { methods, allDecisions, source, ...(summary.trim() && { summary, summaryTokens }) };
  const answer = await requests.ask("explain", request, { label: "the explanation", isPartial: heldBack !== "" });
  if (!answer) return;
  const { result, ...signed } = answer;
  const entry = newEntry({
    result: { ...result, ...signed, ...(heldBack && { source: source + heldBack, truncated: true }) },
    time: new Date().toISOString(),
    sent: heldBack ? source.length : undefined,
  });
  store.apply({ table: "explanations", id: entry.id, value: entry });
  const index = store.entries("explanations").indexOf(entry);
  present(bench, `Explanation ${index + 1}`, documentAddress(index), isStillHere());
}

/** Why figures under this signature could not be set beside an explanation's own, if they could not. */
function obstacleTo(result: Explained, signature: string, keys?: string[]): string | undefined {
  if (!result.signature) return "This explanation does not say which model made it.";
  const changed = differences(result.signature, signature, keys);
  return changed.length > 0 ? `This explanation was made with ${changed.join(", ")}.` : undefined;
}

interface Work extends Live {
  score(): void;
  explainChanged(): void;
  /** With the models and settings that the server has now. */
  explainAgain(): void;
  cite(): void;
}

function workOn(bench: Bench, { id, result, sent }: Entry<Explained>): Work {
  const { store, requests } = bench;
  const { source, summary, decisions } = result;
  const texts = { source: source.slice(0, sent), summary, summaryTokens: decisions.map(({ token }) => token) };
  const revision = (): Revision => store.get("revisions", id) ?? UNCHANGED;
  const applied = (): Revision => withTypingApplied(revision(), result);

  const onlyWithSame = (keys: string[]) => (signature: string) => {
    const obstacle = obstacleTo(result, signature, keys);
    if (obstacle) throw new Error(`${obstacle} Explain it again, so that like is compared with like.`);
  };

  /** To the entry as it is by now, unless it has been deleted. */
  function add(change: (before: Explained) => Explained): void {
    const entry = store.get("explanations", id);
    if (entry) store.apply({ table: "explanations", id, value: { ...entry, result: change(entry.result) } });
  }

  async function score(): Promise<void> {
    const { edits } = revision();
    const request = { ...texts, source: editedSource(result, edits).text, sentences: true };
    const purpose = { label: "scoring the changes", accept: onlyWithSame(SCORING), isPartial: true };
    const { result: scores } = (await requests.ask("probabilities", request, purpose)) ?? {};
    if (!scores || !areSameEdits(edits, revision().edits)) return;
    const scored = { p: scores.decisions.map(({ p }) => p), read: scores.truncated ? scores.sentences : undefined };
    store.apply({ table: "revisions", id, value: { ...revision(), scored } });
  }

  /** Scores the edits too, if they have changed. */
  function revise(after: Revision): void {
    const before = revision();
    store.apply({ table: "revisions", id, value: after.edits.length > 0 || after.typing ? after : undefined });
    if (after.edits.length > 0 && !areSameEdits(before.edits, after.edits)) score();
  }

  return {
    ...revision(),
    methods: requests.setup.methods,
    score,
    type: (typing) => revise({ ...revision(), typing }),
    apply: () => revise(applied()),
    strike: (sentence) => revise(withEdit(applied(), sentence, "")),
    open(sentence) {
      const { edits } = applied();
      const text = edits.find((edit) => edit.sentence === sentence)?.text || textIn(source, result.sentences[sentence]);
      revise({ ...applied(), typing: { sentence, text } });
    },
    restore(sentence) {
      const before = applied();
      const edits = before.edits.filter((edit) => sentence === undefined || edit.sentence === sentence);
      revise(edits.reduce((rest, edit) => withEdit(rest, edit.sentence), before));
      // One that was only struck out is as quickly struck again.
      if (edits.length === 1 && sentence !== undefined && !edits[0].text) return;
      const text = sentence === undefined ? "All sentences are restored." : `Sentence ${sentence + 1} is restored.`;
      remove(bench, text, [removal("explanations", id, { edits })], score);
    },
    explainChanged() {
      const value = applied();
      store.apply({ table: "revisions", id, value });
      const { text, heldBack } = editedSource(result, value.edits);
      explain(bench, { ...texts, source: text }, heldBack);
    },
    explainAgain: () => explain(bench, { ...texts, source }),
    async attribute(decision, method) {
      const isStillHere = watchPlace();
      const purpose = { label: method, accept: onlyWithSame(settingsOfMethod(method)) };
      const answer = await requests.ask("attribute", { ...texts, decision, method }, purpose);
      if (!answer) return;
      add((before) => withScores(before, decision, answer.result));
      if (isStillHere()) go({ method });
    },
    async cite() {
      const isStillHere = watchPlace();
      const purpose = { label: "the citations", accept: onlyWithSame(SCORING), isPartial: sent !== undefined };
      const answer = await requests.ask("cite", texts, purpose);
      if (!answer) return;
      add((before) => ({ ...before, citations: answer.result.citations, citeSignature: answer.signature }));
      if (isStillHere() && !isTyping()) go({ read: "citations" });
    },
  };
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

interface LiveProps {
  bench: Bench;
  entry: Entry<Explained>;
}

interface LiveDocumentProps extends LiveProps {
  outlines: DocumentOutline[];
  index: number;
}

/** The report's view of an explanation, with its source open to editing. */
export function LiveDocument({ bench, entry, outlines, index }: LiveDocumentProps): VNode {
  const { result } = entry;
  const work = workOn(bench, entry);
  const document = useMemo(() => ({ ...outlines[index], details: detailsOf(result) }), [outlines[index], result]);
  const outdated = whyOutdated(result, bench.requests.setup.explain.signature);
  return (
    <>
      <Notices notes={[outdated && [outdated, " ", <Button run={work.explainAgain}>Explain it again</Button>]]} />
      <DocumentView document={document} live={work} index={index} total={outlines.length} />
    </>
  );
}

function whyOutdated(result: Explained, signature: string): string | undefined {
  const obstacle = obstacleTo(result, signature, SCORING);
  if (!obstacle) return obstacleTo(result, signature);
  return `${obstacle} New edits are not scored, since a change of model or settings would pass for their effect.`;
}

/** These go in the dock, since a long source would put them out of reach anywhere else. */
export function DocumentTools({ bench, entry }: LiveProps): VNode {
  const { edits, scored, score, restore, explainChanged, cite } = workOn(bench, entry);
  const { setup, running } = bench.requests;
  const canScore = !running && !obstacleTo(entry.result, setup.explain.signature, SCORING);
  if (edits.length === 0)
    return <>{canScore && !entry.result.citations && <Button run={cite}>Find citations</Button>}</>;
  return (
    <>
      <b>
        {counted(edits.length, "change")}
        {!scored && !running && ", not scored"}
      </b>
      {!scored && canScore && <Button run={score}>Score them</Button>}
      <Button run={restore}>Restore all sentences</Button>
      <Button run={explainChanged}>Explain with the changed source</Button>
    </>
  );
}
