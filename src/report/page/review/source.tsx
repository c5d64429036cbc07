// The source, with the evidence for a claim or a word marked in it.
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Evidence } from "../../../grounding/grounding.ts";
import type { Span } from "../../../text/span.ts";
import { Panel, Scroller } from "../parts/panel.tsx";
import { pictureOf } from "../parts/svg.ts";
import { documentName, type Layer, layerOf, marked, Passage, type Sourced } from "../parts/texts.tsx";

/** What to mark in the source, and the words that say so. */
export interface Pointer {
  help: string;
  sentences: readonly Span[];
  words: readonly Evidence[];
}

export function wordMarks(evidence: readonly Evidence[]): Layer {
  const words = evidence.filter(({ kind }) => kind !== "sentence");
  return layerOf(words, (text, { kind }) => <mark class={kind}>{text}</mark>);
}

interface SourceProps {
  of: Sourced;
  pointer?: Pointer;
  controls?: ComponentChildren;
}

/** The source scrolls within its panel, so that the summary stays in view beside the evidence. */
export function MarkedSource({ of, pointer, controls }: SourceProps): VNode {
  const { source, documents } = of;
  const { help, sentences = [], words = [] } = pointer ?? {};
  const text = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => reveal(text.current as HTMLElement), [source, JSON.stringify(pointer)]);
  const cited = layerOf(sentences, (sentence, { start }) => (
    <span class="cited" data-start={start}>
      {sentence}
    </span>
  ));
  const places = [...new Set(sentences.flatMap((sentence) => documentName(of, sentence) ?? []))];
  return (
    <Panel
      title="Source"
      help={help && `${help}${places.length > 0 ? ` ${places.join(", ")}.` : ""}`}
      controls={controls}
      svg={() => pictureOf(text.current as HTMLElement)}
    >
      <div class="bounded">
        <Scroller label="Source">
          <div ref={text}>
            {(documents ?? [undefined]).map((document, i) => (
              <div key={i}>
                {documents && <h3>Document {i + 1}</h3>}
                <Passage>{marked(source, [cited, wordMarks(words)], document)}</Passage>
              </div>
            ))}
          </div>
        </Scroller>
      </div>
    </Panel>
  );
}

/** Moves the source's own box, and never the page. */
function reveal(text: HTMLElement): void {
  const box = text.parentElement as HTMLElement;
  const target = (text.querySelector("mark") ?? text.querySelector(".cited"))?.getBoundingClientRect();
  if (!target) return;
  const { top, bottom } = box.getBoundingClientRect();
  // Notices may push the box's foot out of the window, and the source's last lines must still be able to rise into it.
  text.style.paddingBottom = `${top < innerHeight / 2 ? Math.max(0, bottom - innerHeight) : 0}px`;
  const margin = box.clientHeight / 6;
  if (target.top < top + margin || target.bottom > Math.min(bottom, innerHeight) - margin)
    box.scrollTop += target.top - top - 2 * margin;
}
