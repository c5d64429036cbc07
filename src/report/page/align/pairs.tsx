import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { AlignMethod, Alignment, Matrix } from "../../../align/alignment.ts";
import type { PairOutline } from "../../data.ts";
import { choiceAt, indexAt, textAt } from "../address.ts";
import { counted } from "../format.ts";
import { Search, Select, Stepper, searchFor } from "../parts/controls.tsx";
import { usePart } from "../parts/packed.ts";
import { Panel } from "../parts/panel.tsx";
import { pictureOf } from "../parts/picture.ts";
import { type Column, idColumn, proseColumn, Table, useOrder } from "../parts/table.tsx";
import { Term } from "../parts/term.tsx";
import { HeatMap } from "./heat-map.tsx";
import { ALIGN_METHODS } from "./methods.ts";

type Listed = PairOutline & { index: number };

/** The page's parts before `firstPart` are explanations. */
export function Pairs({ pairs, firstPart }: { pairs: PairOutline[]; firstPart: number }): VNode | null {
  const unpacked = usePart<Alignment>(firstPart + (indexAt("doc", pairs.length) ?? 0));
  const query = textAt("search");
  const all = useMemo(() => pairs.map((pair, index): Listed => ({ ...pair, index })), [pairs]);
  const rows = useMemo(() => {
    const matches = searchFor(query);
    return all.filter(({ label, system, source, summary }) => matches(label, system, source, summary));
  }, [all, query]);
  const open = unpacked ? unpacked.index - firstPart : 0;
  const columns: Column<Listed>[] = [
    idColumn(
      ({ index }) => ({ doc: index + 1 }),
      ({ index }) => index === open,
    ),
    { name: "System", value: ({ system }) => system, hidden: pairs.every(({ system }) => !system) },
    proseColumn("Summary", ({ summary }) => summary, 120),
    proseColumn("Source", ({ source }) => source, 200),
  ];
  const walked = useOrder("pairs", rows.includes(all[open]) ? rows : all, columns).sorted;
  if (!unpacked) return null;
  const alignment = unpacked.part;
  return (
    <>
      <Stepper
        noun="pair"
        index={walked.indexOf(all[open])}
        total={walked.length}
        at={(i) => ({ doc: walked[i].index + 1 })}
      >
        <b>{pairs[open].label}</b>
        {pairs[open].system !== undefined && <span>by {pairs[open].system}</span>}
        {alignment.truncated && <Term name="Cut off">✂ The source was cut</Term>}
      </Stepper>
      <div class="stack">
        <Links alignment={alignment} />
        <HeatMaps alignment={alignment} />
        {pairs.length > 1 && (
          <Table<Listed>
            name="pairs"
            title="Pairs"
            controls={<Search name="search" label="Search" hint="Id, system or any text" />}
            rows={rows}
            pageSize={10}
            columns={columns}
          />
        )}
      </div>
    </>
  );
}

function Links({ alignment }: { alignment: Alignment }): VNode {
  const { sourceWords, summaryWords, links, method, unreadWords = 0 } = alignment;
  const read = sourceWords.length - unreadWords;
  const numbered = (text: string, numbers: number[]): VNode => (
    <>
      <span class={numbers.length > 0 ? "match pair" : "omitted"}>{text}</span>
      {numbers.length > 0 && <sup>{numbers.map((number) => number + 1).join()}</sup>}{" "}
    </>
  );
  const linksOf = (side: "source" | "summary", word: number): number[] => [
    ...new Set(links.filter((each) => each[side] === word).map(({ summary }) => summary)),
  ];
  return (
    <Panel
      title="Links"
      help={`By the method ${method}. Linked words share a number, and unmarked source words were left out.`}
      svg={pictureOf}
      csv={() => [
        ["summary number", "summary word", "source number", "source word", "score"],
        ...links.map(({ source, summary, score }) => [
          summary + 1,
          summaryWords[summary].text,
          source + 1,
          sourceWords[source].text,
          score,
        ]),
      ]}
    >
      <div class="columns">
        <div>
          <h3>Summary</h3>
          <p class="passage large" dir="auto">
            {summaryWords.map(({ text }, i) => numbered(text, linksOf("summary", i)))}
          </p>
        </div>
        <div>
          <h3>Source</h3>
          <p class="passage large" dir="auto">
            {sourceWords.slice(0, read).map(({ text }, i) => numbered(text, linksOf("source", i)))}
          </p>
          {unreadWords > 0 && (
            <details>
              <summary>Not read, since the source was cut: {counted(unreadWords, "word")}</summary>
              <p class="passage omitted" dir="auto">
                {sourceWords.slice(read).map(({ text }) => `${text} `)}
              </p>
            </details>
          )}
        </div>
      </div>
    </Panel>
  );
}

function HeatMaps({ alignment: { matrices = {} } }: { alignment: Alignment }): VNode {
  const methods = (Object.keys(ALIGN_METHODS) as AlignMethod[]).filter((method) => method in matrices);
  if (methods.length === 0) {
    return (
      <p class="notice">
        This run has no heat maps. Give <code>align run</code> the flag <code>--matrix</code> to keep them, unless the
        texts are too long for one.
      </p>
    );
  }
  return (
    <>
      <p>
        Each row is a step of the summary, and each column a source word.{" "}
        {matrices.uam && (
          <>
            Below the dashed line, <Term name="UAM" /> goes on with <Term name="Null step">null steps</Term>.
          </>
        )}
      </p>
      <div class="columns">
        {["left", "right"].slice(0, methods.length).map((side, i) => {
          const method = choiceAt(side, methods, methods[i]);
          const matrix = matrices[method] as Matrix;
          const { title, help } = ALIGN_METHODS[method];
          return (
            <HeatMap
              key={side}
              title={method === choiceAt("left", methods) && i > 0 ? `${title} again` : title}
              help={help}
              controls={
                methods.length > 2 && (
                  <Select name={side} label={`Method on the ${side}`} choices={methods} value={method} />
                )
              }
              matrix={matrix}
            />
          );
        })}
      </div>
    </>
  );
}
