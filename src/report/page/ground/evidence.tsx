// The chosen word's risk, its reason and its evidence.
import type { VNode } from "preact";
import { type Evidence, type GroundedWord, riskText } from "../../../grounding/grounding.ts";
import { clipped } from "../format.ts";
import { marked } from "../parts/marked.tsx";
import { Panel } from "../parts/panel.tsx";
import { pictureOf } from "../parts/picture.ts";
import { LONGEST_QUOTE } from "../parts/quotes.tsx";
import { Term } from "../parts/term.tsx";
import { wordMarks } from "./source.tsx";
import { chosenThreshold } from "./threshold.tsx";

const KINDS: Record<Evidence["kind"], string> = {
  same: "the same word",
  related: "a related word",
  sentence: "only the closest sentence",
};

export const evidenceKind = (evidence: Evidence | null): string => (evidence ? KINDS[evidence.kind] : "none");

export function ChosenWord({ source, word }: { source: string; word: GroundedWord }): VNode {
  const { text, risk, reason, evidence } = word;
  return (
    <Panel title={`Is “${clipped(text, 40)}” supported?`} svg={pictureOf}>
      <div aria-live="polite">
        <p class="judgment">
          <span class="probability">{riskText(risk)}</span>
          <span>
            <b>{risk >= chosenThreshold() ? "▲ Flagged" : "Not flagged"}.</b> {reason.charAt(0).toUpperCase()}
            {reason.slice(1)}.
          </span>
        </p>
        <p class="help">
          <Term name="Evidence" />: {evidence ? evidenceKind(evidence) : "nothing in the source resembles it"}.
        </p>
        {evidence && <QuotedSentence source={source} evidence={evidence} />}
      </div>
    </Panel>
  );
}

function QuotedSentence({ source, evidence }: { source: string; evidence: Evidence }): VNode {
  const { kind, start, end, sentence } = evidence;
  const around = LONGEST_QUOTE / 2;
  const from = Math.max(sentence.start, start - around);
  return (
    <p class="passage" dir="auto">
      {kind === "sentence"
        ? clipped(source.slice(start, end), LONGEST_QUOTE)
        : [
            from > sentence.start && "…",
            marked(source, { start: from, end }, [wordMarks([evidence])]),
            clipped(source.slice(end, sentence.end), around),
          ]}
    </p>
  );
}
