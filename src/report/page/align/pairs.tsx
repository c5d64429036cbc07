import type { VNode } from "preact";
import type { Alignment } from "../../../align/alignment.ts";
import type { Cell } from "../../../text/csv-row.ts";
import type { PairOutline } from "../../data.ts";
import { counted } from "../format.ts";
import { Term } from "../glossary.tsx";
import { type Column, ID, proseColumn, systemColumn } from "../parts/columns.tsx";
import { bySearch, docAt, type Listed, Stepper, useListed } from "../parts/lists.tsx";
import { useUnpacked } from "../parts/packed.ts";
import { Panel } from "../parts/panel.tsx";
import { Table, useOrder } from "../parts/table.tsx";
import { Passage } from "../parts/texts.tsx";
import { HeatMaps } from "./heat-map.tsx";

export function Pairs({ pairs }: { pairs: PairOutline[] }): VNode | null {
  const unpacked = useUnpacked<Alignment>(pairs);
  const filtered = useListed(pairs, [
    bySearch("search", "Id, system or any text", (pair) => [pair.label, pair.system, pair.source, pair.summary]),
  ]);
  const columns: Column<Listed<PairOutline>>[] = [
    { ...ID, to: ({ index }) => docAt(index) },
    systemColumn(pairs),
    proseColumn("Summary", ({ summary }) => summary, 120),
    proseColumn("Source", ({ source }) => source, 200),
  ];
  const { sorted } = useOrder("pairs", filtered.rows, columns);
  if (!unpacked) return null;
  const { index, details: alignment } = unpacked;
  return (
    <>
      <Stepper noun="pair" of={pairs[index]} index={index} total={pairs.length} listed={sorted}>
        {alignment.truncated && <Term name="Cut off">✂ The source was cut</Term>}
      </Stepper>
      <div class="stack">
        <Links alignment={alignment} />
        <HeatMaps matrices={alignment.matrices} />
        {pairs.length > 1 && (
          <Table name="pairs" title="Pairs" {...filtered} open={index} pageSize={10} columns={columns} />
        )}
      </div>
    </>
  );
}

function Links({ alignment }: { alignment: Alignment }): VNode {
  const { sourceWords, summaryWords, links, method, unreadWords = 0 } = alignment;
  const read = sourceWords.length - unreadWords;
  function numbered(side: "source" | "summary", text: string, word: number): VNode {
    const numbers = new Set(links.filter((each) => each[side] === word).map(({ summary }) => summary + 1));
    return (
      <>
        <span class={numbers.size > 0 ? "match pair" : "omitted"}>{text}</span>
        {numbers.size > 0 && <sup>{[...numbers].join()}</sup>}{" "}
      </>
    );
  }
  const saved = (words: { text: string }[], i: number): Cell[] => [i + 1, words[i].text];
  const csv = (): Cell[][] => [
    ["summary number", "summary word", "source number", "source word", "score"],
    ...links.map((link) => [...saved(summaryWords, link.summary), ...saved(sourceWords, link.source), link.score]),
  ];
  return (
    <Panel
      title="Links"
      help={`By the method ${method}. Linked words share a number, and unmarked source words were left out.`}
      svg
      csv={csv}
    >
      <div class="columns">
        <div>
          <h3>Summary</h3>
          <Passage look="large">{summaryWords.map(({ text }, i) => numbered("summary", text, i))}</Passage>
        </div>
        <div>
          <h3>Source</h3>
          <Passage look="large">{sourceWords.slice(0, read).map(({ text }, i) => numbered("source", text, i))}</Passage>
          {unreadWords > 0 && (
            <details>
              <summary>Not read, since the source was cut: {counted(unreadWords, "word")}</summary>
              <Passage look="omitted">{sourceWords.slice(read).map(({ text }) => `${text} `)}</Passage>
            </details>
          )}
        </div>
      </div>
    </Panel>
  );
}
