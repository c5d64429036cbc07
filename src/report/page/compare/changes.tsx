import type { VNode } from "preact";
import { inPercent, type ModeShare, SIDES } from "../../../explain/comparison/comparison.ts";
import type { ComparisonExcerpt } from "../../data.ts";
import { Badge } from "../explain/modes.tsx";
import { count, counted, exactPercent, fixed, signed } from "../format.ts";
import { Panel } from "../parts/panel.tsx";
import { type Column, Table } from "../parts/table.tsx";
import { Term } from "../parts/term.tsx";
import { Matrix } from "./matrix.tsx";
import { Figure, SIDE_NAMES } from "./shared.tsx";
import { WordList } from "./word-list.tsx";

type Figures = ComparisonExcerpt["figures"];

export function Changes({ figures, summaries }: ComparisonExcerpt): VNode {
  return (
    <div class="stack">
      <Overview figures={figures} />
      <div class="columns comparison">
        <Matrix figures={figures} />
        <WordList summaries={summaries} isSample={summaries.length < figures.summaries} />
        <Table
          name="shares"
          title="Shares of words"
          help="The difference is in percentage points, and its interval is paired."
          rows={figures.shares}
          columns={[
            { name: "Mode", value: ({ mode }) => mode, show: ({ mode }) => <Badge kind={mode} /> },
            ...shareColumns("First", "first"),
            ...shareColumns("Second", "second"),
            ...shareColumns("Difference", "difference"),
          ]}
        />
      </div>
    </div>
  );
}

function shareColumns(name: string, field: Exclude<keyof ModeShare, "mode">): Column<ModeShare>[] {
  const look = field === "difference" ? { format: signed } : { format: fixed, unit: "%" };
  return [
    {
      name,
      kind: "number",
      value: (row) => row[field].value,
      show: (row) => <Figure of={inPercent(row[field])} decimals={1} {...look} />,
    },
    { name: `${name} low`, value: (row) => row[field].low, hidden: true },
    { name: `${name} high`, value: (row) => row[field].high, hidden: true },
  ];
}

function Overview({ figures }: { figures: Figures }): VNode {
  const { runs, words, summaries, documents, confidence, changed, sameFirstToken, logProbability, caveats } = figures;
  return (
    <Panel
      title="What is compared"
      help={
        <>
          {counted(words, "word")} in {counted(summaries, "summary", "summaries")} of {counted(documents, "document")},
          without punctuation. <Term name="Interval">Intervals</Term>{" "}
          {documents > 1 ? `are ${exactPercent(confidence)}, from resampling documents.` : "need several documents."}
        </>
      }
    >
      <dl class="figures overview">
        {SIDES.map((side) => (
          <div key={side}>
            <dt>
              {SIDE_NAMES[side]}, in {runs[side].folder}
            </dt>
            <dd>{runs[side].model}</dd>
          </div>
        ))}
        <div>
          <dt>Words that change mode</dt>
          <dd>
            <Figure of={inPercent(changed)} decimals={1} format={fixed} unit="%" />
          </dd>
        </div>
        {sameFirstToken.words < words && (
          <div>
            <dt>Of the {count(sameFirstToken.words)} with the same first token</dt>
            <dd>
              <Figure of={inPercent(sameFirstToken.changed)} decimals={1} format={fixed} unit="%" />
            </dd>
          </div>
        )}
        <div>
          <dt>
            <Term name="Log ratio" /> per word
          </dt>
          <dd>
            <Figure of={logProbability.difference} decimals={2} format={signed} />
          </dd>
        </div>
      </dl>
      {caveats.length > 0 && (
        <ul class="notice caveats">
          {caveats.map((caveat) => (
            <li key={caveat}>{caveat}</li>
          ))}
        </ul>
      )}
    </Panel>
  );
}
