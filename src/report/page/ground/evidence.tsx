// The chosen word's risk and reason, and its evidence in the source.
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Evidence, GroundedWord } from "../../../grounding/grounding.ts";
import { clipped } from "../format.ts";
import { Panel, Scroller } from "../parts/panel.tsx";
import { pictureOf } from "../parts/picture.ts";
import { Term } from "../parts/term.tsx";
import { chosenThreshold, riskText } from "./threshold.tsx";

const KINDS: Record<Evidence["kind"], string> = {
  same: "the same word",
  related: "a related word",
  sentence: "only the closest sentence",
};

/** A source with no punctuation is one long sentence, so a quotation is bounded. */
const QUOTED_AROUND = 300;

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
        {evidence && (
          <p class="passage" dir="auto">
            <MarkedSentence source={source} evidence={evidence} around={QUOTED_AROUND} />
          </p>
        )}
      </div>
    </Panel>
  );
}

interface SourceProps {
  source: string;
  word: GroundedWord;
  controls?: ComponentChildren;
}

/** The source scrolls within its panel, so that the summary stays in view beside the evidence. */
export function EvidenceSource({ source, word: { text, evidence }, controls }: SourceProps): VNode {
  const passage = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => reveal(passage.current as HTMLElement), [source, evidence]);
  const { start, end } = evidence?.sentence ?? { start: 0, end: 0 };
  return (
    <Panel
      title="Source"
      help={evidence ? `The evidence for “${clipped(text, 40)}” is marked.` : `“${clipped(text, 40)}” has no evidence.`}
      controls={controls}
      svg={() => pictureOf(passage.current as HTMLElement)}
    >
      <div class="bounded">
        <Scroller label="Source">
          <p ref={passage} class="passage" dir="auto">
            {source.slice(0, start)}
            {evidence && (
              <span class="cited">
                <MarkedSentence source={source} evidence={evidence} />
              </span>
            )}
            {source.slice(end)}
          </p>
        </Scroller>
      </div>
    </Panel>
  );
}

interface MarkedSentenceProps {
  source: string;
  evidence: Evidence;
  /** The most characters to show on each side of the word. */
  around?: number;
}

function MarkedSentence({ source, evidence, around = Infinity }: MarkedSentenceProps): VNode {
  const { kind, start, end, sentence } = evidence;
  if (kind === "sentence") return <>{clipped(source.slice(start, end), 2 * around)}</>;
  const from = Math.max(sentence.start, start - around);
  return (
    <>
      {from > sentence.start && "…"}
      {source.slice(from, start)}
      <mark class={kind}>{source.slice(start, end)}</mark>
      {clipped(source.slice(end, sentence.end), around)}
    </>
  );
}

/** Moves the source's own box, and never the page. */
function reveal(passage: HTMLElement): void {
  const box = passage.parentElement as HTMLElement;
  const target = (passage.querySelector("mark") ?? passage.querySelector(".cited"))?.getBoundingClientRect();
  if (!target) return;
  const { top, bottom } = box.getBoundingClientRect();
  const margin = box.clientHeight / 6;
  if (target.top < top + margin || target.bottom > Math.min(bottom, innerHeight) - margin)
    box.scrollTop += target.top - top - 2 * margin;
}
