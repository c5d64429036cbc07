// A checked summary, claim by claim, with what was not checked dimmed in its place.
import type { ComponentChildren, VNode } from "preact";
import { type CheckedSummary, type Claim, type GroundedWord, riskText } from "../../../grounding/grounding.ts";
import { byWhom } from "../../../judging/overrule.ts";
import type { Span } from "../../../text/span.ts";
import { clipped, fixed } from "../format.ts";
import type { Cell } from "../parts/csv.ts";
import { type Mark, marked } from "../parts/marked.tsx";
import { Panel } from "../parts/panel.tsx";
import { pictureOf } from "../parts/picture.ts";
import { documentName, Quotes, type Sourced } from "../parts/quotes.tsx";
import { type SentenceRow, SentenceRows } from "../parts/sentence-rows.tsx";
import { Term } from "../parts/term.tsx";
import { Marking } from "../review/marks.tsx";
import { type ClaimLine, claimLines } from "./claim-lines.ts";
import { chosenThreshold, flaggedIn } from "./threshold.tsx";

const LOOKS: Record<Claim["verdict"], { sign: string; colour: string }> = {
  supported: { sign: "✓", colour: "var(--green)" },
  unsupported: { sign: "?", colour: "var(--orange)" },
  contradicted: { sign: "✕", colour: "var(--rust)" },
};

export const overlapping = <Each extends Span>(spans: readonly Each[], { start, end }: Span): Each[] =>
  spans.filter((each) => each.start < end && start < each.end);

interface ClaimsProps {
  checked: CheckedSummary & Sourced;
  chosen: number;
  choose(claim: number): void;
  /** Where the summary holds the chosen fact. */
  held: readonly Mark[];
  controls: ComponentChildren;
}

export function Claims({ checked, chosen, choose, held, controls }: ClaimsProps): VNode {
  const { source, summary, claims, skipped, words } = checked;
  const threshold = chosenThreshold();
  const dimmed = skipped.map(
    ({ kind, ...span }): Mark => ({
      ...span,
      wrap: (text) => (
        <span class="skipped" title={`Not checked: ${kind}`}>
          {text}
        </span>
      ),
    }),
  );
  const flagged = flaggedIn(words, threshold).map(
    ({ start, end, risk, reason }): Mark => ({
      start,
      end,
      wrap: (text) => (
        <mark style={{ "--risk": risk }} title={`${riskText(risk)}: ${reason}`}>
          {text}
        </mark>
      ),
    }),
  );

  function rowOf(line: ClaimLine): SentenceRow {
    const text = marked(summary, line, [held, dimmed, flagged]);
    if (line.claim !== undefined) return { side: <Verdict claim={claims[line.claim]} />, text, choice: line.claim };
    const kinds = new Set(overlapping(skipped, line).map(({ kind }) => kind));
    if (kinds.size > 1) kinds.delete("markup");
    return { side: [...kinds].join(", "), text: <span class="skipped">{text}</span> };
  }
  const csv = (): Cell[][] => [
    ["claim", "start", "end", "verdict", "risk", "evidence", "documents", "judged by"],
    ...claims.map(({ start, end, verdict, risk, evidence, judgedBy = "checker" }) => [
      ...[summary.slice(start, end), start, end, verdict, risk],
      evidence.map((each) => source.slice(each.start, each.end)).join(" … "),
      [...new Set(evidence.map((each) => documentName(checked, each)))].join(", "),
      judgedBy,
    ]),
  ];

  const claim = claims[chosen];
  return (
    <Panel
      title="Claims"
      help={
        <>
          Each has its <Term name="Verdict">verdict</Term> and <Term name="Risk">risk</Term>. Choose one, or move with
          the arrow keys.
        </>
      }
      controls={controls}
      svg={pictureOf}
      csv={csv}
    >
      <div class="claims">
        <SentenceRows rows={claimLines(summary, claims).map(rowOf)} chosen={chosen} choose={choose}>
          <Reason words={words} claim={claim} />
          <Quotes of={checked} sentences={claim.evidence} />
          <Marking of={checked} item={claim} />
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
  const riskiest = overlapping(words, claim).reduce<GroundedWord | undefined>(
    (worst, word) => (worst && worst.risk >= word.risk ? worst : word),
    undefined,
  );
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
      <span class="badge" style={{ "--mode": LOOKS[verdict].colour }}>
        {LOOKS[verdict].sign} {verdict}
      </span>{" "}
      {byWhom(claim).trim() || riskText(risk)}
    </>
  );
}
