// A checked summary, claim by claim, with what was not checked dimmed in its place.
import type { VNode } from "preact";
import { type CheckedSummary, type Claim, type GroundedWord, riskText } from "../../../grounding/grounding.ts";
import { byWhom } from "../../../judging/overrule.ts";
import type { Cell } from "../../../text/csv-row.ts";
import type { Span } from "../../../text/span.ts";
import { clipped, fixed, textIn } from "../format.ts";
import { glossed } from "../glossary.tsx";
import { type SentenceRow, SentenceRows } from "../parts/choosing.tsx";
import { Panel } from "../parts/panel.tsx";
import { Badge, documentName, type Layer, layerOf, marked, Quotes } from "../parts/texts.tsx";
import { type ClaimLine, claimLines } from "./claim-lines.ts";
import { Marking } from "./marks.tsx";
import { chosenThreshold, flaggedIn, type RiskProps } from "./words.tsx";

const LOOKS: Record<Claim["verdict"], { sign: string; colour: string }> = {
  supported: { sign: "✓", colour: "var(--green)" },
  unsupported: { sign: "?", colour: "var(--orange)" },
  contradicted: { sign: "✕", colour: "var(--rust)" },
};

export const overlapping = <Each extends Span>(spans: readonly Each[], { start, end }: Span): Each[] =>
  spans.filter((each) => each.start < end && start < each.end);

/** The index of the first with the highest risk. */
export const riskiestOf = (parts: readonly { risk: number }[]): number =>
  parts.reduce((worst, { risk }, i) => (risk > parts[worst].risk ? i : worst), 0);

/** `held` marks where the summary holds the chosen fact. */
export function Claims({ review, choice, controls, held }: RiskProps<CheckedSummary> & { held: Layer }): VNode {
  const { source, summary, claims, skipped, words } = review;
  const threshold = chosenThreshold();
  const dimmed = layerOf(skipped, (text, { kind }) => (
    <span class="skipped" title={`Not checked: ${kind}`}>
      {text}
    </span>
  ));
  const flagged = layerOf(flaggedIn(words, threshold), (text, { risk, reason }) => (
    <mark style={{ "--risk": risk }} title={`${riskText(risk)}: ${reason}`}>
      {text}
    </mark>
  ));

  function rowOf(line: ClaimLine): SentenceRow {
    const text = marked(summary, [held, dimmed, flagged], line);
    if (line.claim !== undefined) return { side: <Verdict claim={claims[line.claim]} />, text, index: line.claim };
    const kinds = new Set(overlapping(skipped, line).map(({ kind }) => kind));
    if (kinds.size > 1) kinds.delete("markup");
    return { side: [...kinds].join(", "), text: <span class="skipped">{text}</span> };
  }
  const csv = (): Cell[][] => [
    ["claim", "start", "end", "verdict", "risk", "evidence", "documents", "judged by"],
    ...claims.map(({ start, end, verdict, risk, evidence, judgedBy = "checker" }) => [
      ...[summary.slice(start, end), start, end, verdict, risk],
      evidence.map((each) => textIn(source, each)).join(" … "),
      [...new Set(evidence.map((each) => documentName(review, each)))].join(", "),
      judgedBy,
    ]),
  ];

  const claim = claims[choice.chosen];
  return (
    <Panel
      title="Claims"
      help={glossed`Each has its [verdict] and [risk]. Choose one, or move with the arrow keys.`}
      controls={controls}
      svg
      csv={csv}
    >
      <div class="claims">
        <SentenceRows rows={claimLines(summary, claims).map(rowOf)} choice={choice}>
          <Reason words={words} claim={claim} />
          <Quotes of={review} sentences={claim.evidence} />
          <Marking of={review} item={claim} />
        </SentenceRows>
      </div>
      <p class="legend">
        Underlined words have a risk of {fixed(threshold)} or more.
        {skipped.length > 0 && " Grey italics were not checked."}
      </p>
    </Panel>
  );
}

export function Reason({ words, claim }: { words: readonly GroundedWord[]; claim: Claim }): VNode {
  const own = overlapping(words, claim);
  const riskiest = own[riskiestOf(own)];
  return (
    <>
      {riskiest && claim.verdict !== "supported" && (
        <p>
          “<bdi>{clipped(riskiest.text, 40)}</bdi>”: {riskiest.reason}.
        </p>
      )}
      {claim.evidence.length === 0 && <p>Nothing in the source resembles it.</p>}
    </>
  );
}

export function Verdict({ claim }: { claim: Claim }): VNode {
  const { verdict, risk } = claim;
  return (
    <>
      <Badge colour={LOOKS[verdict].colour}>{`${LOOKS[verdict].sign} ${verdict}`}</Badge>{" "}
      {byWhom(claim).trim() || riskText(risk)}
    </>
  );
}
