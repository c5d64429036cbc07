// Text shaded by its scores, and the scale that goes with it.
import type { ComponentChildren, VNode } from "preact";
import { sum } from "../../../stats/describe.ts";
import type { Shading } from "../../documents.ts";
import { percent, significant } from "../format.ts";
import type { Line } from "./pieces.ts";

/** Fainter shades are not drawn, and fainter negative ones are not underlined. */
const FAINTEST = { shade: 0.05, underline: 0.12 };

export type Unit = "token" | "sentence";

export function shadedLines(
  lines: readonly Line[],
  shading: Shading,
  unit: Unit,
): { lines: ComponentChildren[]; largest: number } {
  const parts = lines.map(({ pieces }, i) =>
    unit === "sentence"
      ? [{ text: pieces.map(({ text }) => text).join(""), score: shading.sentences[i] }]
      : pieces.map(({ text, tokens }) => ({
          text,
          score: shading.unit * sum(tokens.map((token) => shading.tokens[token])),
        })),
  );
  const largest = parts.flat().reduce((most, { score }) => Math.max(most, Math.abs(score)), 0);
  const shade = ({ text, score }: { text: string; score: number }, i: number): ComponentChildren =>
    Math.abs(score) > FAINTEST.shade * largest ? (
      <Shade key={i} share={score / largest} title={significant(score)}>
        {text}
      </Shade>
    ) : (
      text
    );
  return { lines: parts.map((line) => line.map(shade)), largest };
}

function Shade({ share, title, children }: { share: number; title?: string; children: string }): VNode {
  const sign = share > 0 ? "raises" : share < -FAINTEST.underline ? "lowers marked" : "lowers";
  return (
    <span class={`shade ${sign}`} style={{ "--strength": Math.abs(share).toFixed(2) }} title={title}>
      {children}
    </span>
  );
}

export function Scale({ largest, shading }: { largest: number; shading: Shading }): VNode {
  const hasSigns = shading.tokens.some((score) => score < 0);
  return (
    <span class="scale">
      <Shade share={1}>{`${hasSigns ? "raises +" : "highest "}${significant(largest)}`}</Shade>
      {hasSigns && <Shade share={-1}>{`lowers ${significant(-largest)}`}</Shade>}
      {shading.outside >= 0.05 && <span>{percent(shading.outside)} fell on the prompt and special tokens</span>}
    </span>
  );
}
