// The sources on which a system and the baseline differ most, with what is wrong in each one's summary.
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { isCovered, lengthOf, omittedOf } from "../../../coverage/coverage.ts";
import { type CheckedSummary, type Claim, isChecked } from "../../../grounding/grounding.ts";
import { byWhom } from "../../../judging/overrule.ts";
import { gapsOf, gridOf, type Row, type Scoresheet } from "../../review/scoresheet.ts";
import type { ListedReview } from "../../reviews.ts";
import { type Changes, choiceAt, go, link, numberAt } from "../address.ts";
import { clipped, count, counted, fixed, textIn } from "../format.ts";
import { Select, Switch } from "../parts/controls.tsx";
import { Panel } from "../parts/panel.tsx";
import { Badge, LONGEST_QUOTE, layerOf, marked, Passage } from "../parts/texts.tsx";
import { Reason, Verdict } from "./claims.tsx";
import { Marking } from "./marks.tsx";

const SHOWN_AT_ONCE = 10;
const OMISSIONS_SHOWN = 5;
const FILTERS = ["all", "behind", "ahead"] as const;

export interface ListProps {
  summaries: ListedReview[];
  /** The address of the summary at an index. */
  at(index: number): Changes;
}

type ContrastsProps = ListProps & { sheet: Scoresheet; baseline: number };

export function Contrasts({ sheet, baseline, summaries, at }: ContrastsProps): VNode {
  const { systems, sources, rows } = sheet;
  const [grid, gaps] = useMemo(() => [gridOf(sheet), gapsOf(sheet, baseline)] as const, [sheet, baseline]);
  const listed = useMemo(() => new Map(summaries.map(({ row }, index) => [rows[row], index])), [summaries]);
  const others = systems.filter((_, i) => i !== baseline);
  const rival = systems.indexOf(choiceAt("rival", others));
  const filter = choiceAt("gap", FILTERS);
  const sides = [baseline, rival];
  const ranked = [...sources.keys()]
    .filter((source) => sides.some((system) => grid[system][source].some((row) => listed.has(row))))
    .filter((source) => filter === "all" || gaps[rival][source].lead * (filter === "ahead" ? 1 : -1) > 0)
    .sort((a, b) => gaps[rival][b].distance - gaps[rival][a].distance);
  const shown = numberAt("sources", 1, Infinity) ?? SHOWN_AT_ONCE;

  const filterName = (each: string): string =>
    each === "all" ? "all sources" : `${clipped(systems[rival], 24)} is ${each}`;

  function side(system: number, row?: Row): VNode {
    const index = row && listed.get(row);
    if (index !== undefined) return <Side system={systems[system]} review={summaries[index]} at={at(index)} />;
    const absence = row?.figures ? "It is not on this page." : "Its record failed.";
    return (
      <article>
        <h4>{systems[system]}</h4>
        <p class="help">{row ? absence : "It has no summary of this source."}</p>
      </article>
    );
  }
  return (
    <Panel
      title="Where they differ most"
      help="The checker makes mistakes. Mark what it got wrong, and save your verdicts for the next run."
      controls={[
        others.length > 1 && <Select name="rival" label="Beside the baseline" choices={others} />,
        <Switch name="gap" label="Sources" choices={FILTERS} show={filterName} />,
      ]}
    >
      {ranked.slice(0, shown).map((source) => (
        <div key={source} class="contrast">
          <h3>{sources[source]}</h3>
          {sides.map((system) => (
            <div key={system}>
              {grid[system][source].length > 0 ? grid[system][source].map((row) => side(system, row)) : side(system)}
            </div>
          ))}
        </div>
      ))}
      {ranked.length === 0 && <p class="empty">There is no such source.</p>}
      {ranked.length > shown && (
        <p class="pager">
          {count(shown)} of {counted(ranked.length, "source")}
          <button type="button" onClick={() => go({ sources: shown + SHOWN_AT_ONCE })}>
            More
          </button>
        </p>
      )}
    </Panel>
  );
}

function Side({ system, review, at }: { system: string; review: ListedReview; at: Changes }): VNode {
  const { summary, risk, coverage, claims = [] } = review;
  const failed = claims.filter(({ verdict }) => verdict !== "supported");
  // A reader must see where a person, and not the checker, let a claim pass.
  const listed = claims.filter(({ verdict, judgedBy }) => verdict !== "supported" || judgedBy === "person");
  const omitted = isCovered(review) ? omittedOf(review.facts) : [];
  const figures = [
    risk !== undefined && `support ${fixed(1 - risk)}`,
    coverage !== undefined && `coverage ${fixed(coverage)}`,
    counted(lengthOf(summary), "word"),
  ];
  const marks = layerOf(failed, (text) => <mark>{text}</mark>);
  return (
    <article>
      <h4>
        {system} <small>{figures.filter(Boolean).join(" · ")}</small> <a href={link(at)}>Open</a>
      </h4>
      <Passage>{summary.trim() ? marked(summary, [marks]) : "The summary is empty."}</Passage>
      <ul>
        {isChecked(review) && listed.map((claim) => <ListedClaim key={claim.start} review={review} claim={claim} />)}
        {omitted.slice(0, OMISSIONS_SHOWN).map((fact, i) => (
          <li key={i}>
            <p>
              <Badge colour="var(--purple)">− left out{byWhom(fact)}</Badge>{" "}
              <span dir="auto">{clipped(fact.text, LONGEST_QUOTE)}</span>
            </p>
            <Marking of={review} item={fact} />
          </li>
        ))}
        {omitted.length > OMISSIONS_SHOWN && (
          <li>
            <a href={link(at)}>{count(omitted.length - OMISSIONS_SHOWN)} more left out</a>
          </li>
        )}
      </ul>
    </article>
  );
}

function ListedClaim({ review, claim }: { review: ListedReview & CheckedSummary; claim: Claim }): VNode {
  const { source, summary, words } = review;
  return (
    <li>
      <p>
        <small>
          <Verdict claim={claim} />
        </small>{" "}
        <span dir="auto">{clipped(textIn(summary, claim), LONGEST_QUOTE)}</span>
      </p>
      <div class="help">
        <Reason words={words} claim={claim} />
      </div>
      {claim.evidence.map(({ start, end }) => (
        <blockquote key={start} dir="auto">
          {clipped(source.slice(start, end), LONGEST_QUOTE)}
        </blockquote>
      ))}
      <Marking of={review} item={claim} />
    </li>
  );
}
