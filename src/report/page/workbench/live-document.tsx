// The report's view of an explanation, with its source open to editing.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { type DocumentOutline, detailsOf } from "../../documents.ts";
import { DocumentView } from "../explain/document.tsx";
import type { Live } from "../explain/live.ts";
import { counted } from "../format.ts";
import type { Bench } from "./bench.ts";
import { Button } from "./button.tsx";
import { differences } from "./differences.ts";
import { type ExplanationWork, obstacleTo, workOn } from "./explaining.ts";
import { withEdit, withTypingApplied } from "./state/revisions.ts";
import type { Entry, Explained, Revision } from "./state/tables.ts";

interface LiveProps {
  bench: Bench;
  entry: Entry<Explained>;
}

interface LiveDocumentProps extends LiveProps {
  outline: DocumentOutline;
  index: number;
  total: number;
}

export function LiveDocument({ bench, entry, outline, ...place }: LiveDocumentProps): VNode {
  const { result } = entry;
  const work = workOn(bench, entry);
  const document = useMemo(() => ({ ...outline, details: detailsOf(result) }), [outline, result]);
  const applied = (revision: Revision): Revision => withTypingApplied(revision, result);

  const live: Live = {
    ...work.revision,
    strike: (sentence) => work.revise((before) => withEdit(applied(before), sentence, "")),
    restore: work.restore,
    open: (sentence) => work.revise((before) => withBoxOpen(applied(before), result, sentence)),
    type: (typed) => work.revise((before) => ({ ...before, typing: typed })),
    apply: () => work.revise(applied),
    methods: bench.requests.setup.methods,
    attribute: work.attribute,
  };

  return (
    <>
      <Outdated bench={bench} entry={entry} work={work} />
      <DocumentView document={document} live={live} {...place} />
    </>
  );
}

function withBoxOpen(revision: Revision, { source, sentences }: Explained, sentence: number): Revision {
  const { start, end } = sentences[sentence];
  const text = revision.edits.find((edit) => edit.sentence === sentence)?.text || source.slice(start, end);
  return { ...revision, typing: { sentence, text } };
}

function Outdated({ bench, entry: { result }, work }: LiveProps & { work: ExplanationWork }): VNode | null {
  const { signature } = bench.requests.setup.explain;
  const obstacle = obstacleTo(result, signature);
  const changed = differences(result.signature ?? "", signature);
  if (!obstacle && changed.length === 0) return null;
  return (
    <p class="notice">
      {obstacle
        ? `${obstacle} New edits are not scored, since a change of model or settings would pass for their effect.`
        : `This explanation was made with ${changed.join(", ")}.`}{" "}
      <Button run={work.explainAgain}>Explain it again</Button>
    </p>
  );
}

/** These go in the dock, since a long source would put them out of reach anywhere else. */
export function DocumentTools({ bench, entry }: LiveProps): VNode {
  const { revision, score, restore, explainChanged, cite } = workOn(bench, entry);
  const { setup, activity } = bench.requests;
  const canScore = !activity.doing && !obstacleTo(entry.result, setup.explain.signature);
  const { edits, scored } = revision;
  if (edits.length === 0)
    return <>{canScore && !entry.result.citations && <Button run={cite}>Find citations</Button>}</>;
  return (
    <>
      <b>
        {counted(edits.length, "change")}
        {!scored && !activity.doing && ", not scored"}
      </b>
      {!scored && canScore && <Button run={score}>Score them</Button>}
      <Button run={restore}>Restore all sentences</Button>
      <Button run={explainChanged}>Explain with the changed source</Button>
    </>
  );
}
