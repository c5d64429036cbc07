// The summary by sentence, each with the source sentences that the model relied on to write it.
import type { ComponentChildren, VNode } from "preact";
import { type Citation, mostCited } from "../../../explain/citation/citations.ts";
import { go } from "../address.ts";
import { counted, signed, textIn } from "../format.ts";
import { glossed } from "../glossary.tsx";
import { SentenceRows } from "../parts/choosing.tsx";
import { Panel } from "../parts/panel.tsx";
import { Quotes, scrollToSentence } from "../parts/texts.tsx";
import type { OpenDocument } from "./selection.ts";

/** Most methods give every sentence some score, and the small ones are noise. */
const LEAST = { shareOfBest: 0.1, nats: 0.1 };
const MOST_NAMED = 5;

export const CITING_RULE = `a tenth of the best score, and ${LEAST.nats} nats`;

/** Indices into the source's sentences, the best first. */
export function reliedOn(citation: Citation): number[] {
  const { scores } = citation;
  const ranked = mostCited(citation, scores.length);
  return ranked.filter((i) => scores[i] >= Math.max(LEAST.nats, LEAST.shareOfBest * scores[ranked[0]]));
}

interface CitationsProps {
  document: OpenDocument;
  chosen: number;
  controls: ComponentChildren;
}

export function Citations({ document, chosen, controls }: CitationsProps): VNode {
  const { citations = [], sentences } = document.details;
  const rows = citations.map((citation, index) => {
    const numbers = reliedOn(citation).map((i) => i + 1);
    const named = `${numbers.slice(0, MOST_NAMED).join(", ")}${numbers.length > MOST_NAMED ? "…" : ""}`;
    return { side: `from ${named || "none"}`, text: textIn(document.summary, citation), index };
  });
  function choose(sentence: number): void {
    go({ sentence: sentence + 1 });
    const [best] = reliedOn(citations[sentence]);
    // Only where the summary stays in view beside the source.
    if (best !== undefined && matchMedia("(width >= 960px)").matches) scrollToSentence(sentences[best]);
  }
  const cited = reliedOn(citations[chosen]);
  const quoted = cited.slice(0, MOST_NAMED).map((i) => ({
    ...sentences[i],
    note: `Sentence ${i + 1} · ${signed(citations[chosen].scores[i])} nats`,
  }));
  return (
    <Panel
      title="Summary"
      help={glossed`Each sentence shows its [citations](Citation). Choose one, or move with the arrow keys.`}
      controls={controls}
      svg
    >
      <SentenceRows rows={rows} choice={{ chosen, choose }}>
        {cited.length === 0 && <p>No sentence of the source made it much likelier.</p>}
        <Quotes of={document} sentences={quoted} />
        {cited.length > MOST_NAMED && <p>And {counted(cited.length - MOST_NAMED, "more sentence")}.</p>}
      </SentenceRows>
      <p class="legend">A citation says what the model used, not whether the summary is true to it.</p>
    </Panel>
  );
}
