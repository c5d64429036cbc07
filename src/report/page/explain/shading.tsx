// Text shaded by its scores, and the scale that goes with it.
import type { ComponentChildren, VNode } from "preact";
import { sum } from "../../../stats/describe.ts";
import { spanAt } from "../../../text/span.ts";
import type { Shading, SourceLayout } from "../../documents.ts";
import { percent, significant } from "../format.ts";

/** A stretch of the source, and the tokens that spell it: none for a space, several for some rare characters. */
interface Piece {
  text: string;
  tokens: number[];
}

interface Line {
  pieces: Piece[];
  /** What follows the sentence in the source, if the model did not read it. */
  unread: string;
}

/** Divides each sentence into pieces that together spell it exactly. */
export function linesOf(source: string, { sentences, tokens }: SourceLayout): Line[] {
  const own = sentences.map((): number[] => []);
  for (const [i, { start }] of tokens.entries()) own[spanAt(sentences, start)]?.push(i);

  return sentences.map((sentence, index) => {
    const pieces: Piece[] = [];
    let at = sentence.start;
    const take = (until: number, spelling: number[]): void => {
      pieces.push({ text: source.slice(at, until), tokens: spelling });
      at = until;
    };
    let waiting: number[] = [];
    for (const i of own[index]) {
      const [start, end] = [Math.min(tokens[i].start, sentence.end), Math.min(tokens[i].end, sentence.end)];
      if (start > at) take(start, []);
      if (end > at) {
        take(end, [...waiting, i]);
        waiting = [];
      } else if (start < at && pieces.length > 0) pieces[pieces.length - 1].tokens.push(i);
      // A token with no text of its own, such as a lone space or a line break, goes with the next.
      else waiting.push(i);
    }
    if (at < sentence.end) take(sentence.end, []);
    pieces.at(-1)?.tokens.push(...waiting);
    return { pieces, unread: source.slice(sentence.end, sentences[index + 1]?.start).trim() };
  });
}

/** Fainter shades are not drawn, and fainter negative ones are not underlined. */
const FAINTEST = { shade: 0.05, underline: 0.12 };

export type Unit = "token" | "sentence";

interface Shaded {
  lines: ComponentChildren[];
  scale: VNode;
}

export function shadedLines(lines: readonly Line[], shading: Shading, unit: Unit): Shaded {
  const scoreOf = (tokens: number[]): number => shading.unit * sum(tokens.map((token) => shading.tokens[token]));
  const parts = lines.map(({ pieces }, i) =>
    unit === "sentence"
      ? [{ text: pieces.map(({ text }) => text).join(""), score: shading.sentences[i] }]
      : pieces.map(({ text, tokens }) => ({ text, score: scoreOf(tokens) })),
  );
  const largest = parts.flat().reduce((most, { score }) => Math.max(most, Math.abs(score)), 0);
  const shown = ({ text, score }: { text: string; score: number }): ComponentChildren =>
    Math.abs(score) > FAINTEST.shade * largest ? shade(text, score / largest, significant(score)) : text;
  const hasSigns = shading.tokens.some((score) => score < 0);
  const scale = (
    <span class="scale">
      {shade(`${hasSigns ? "raises +" : "highest "}${significant(largest)}`, 1)}
      {hasSigns && shade(`lowers ${significant(-largest)}`, -1)}
      {shading.outside >= 0.05 && <span>{percent(shading.outside)} fell on the prompt and special tokens</span>}
    </span>
  );
  return { lines: parts.map((line) => line.map(shown)), scale };
}

function shade(text: string, share: number, title?: string): VNode {
  const sign = share > 0 ? "raises" : share < -FAINTEST.underline ? "lowers marked" : "lowers";
  return (
    <span class={`shade ${sign}`} style={{ "--strength": Math.abs(share).toFixed(2) }} title={title}>
      {text}
    </span>
  );
}
