// The views of all of a run's explanations: its words on the map, and the list of its documents.
import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { DocumentOutline, WordOutline } from "../../documents.ts";
import { count, counted, fixed } from "../format.ts";
import { ID, numberColumn, OFFSETS, proseColumn, systemColumn, wordColumn } from "../parts/columns.tsx";
import { Button } from "../parts/controls.tsx";
import { byChoice, byCut, bySearch, bySystem, distinct, type Filter, useFiltered } from "../parts/lists.tsx";
import type { Area } from "../parts/markers.ts";
import { unpackAhead } from "../parts/packed.ts";
import { Table } from "../parts/table.tsx";
import { Notices } from "../parts/texts.tsx";
import { ModeMap } from "./map.tsx";
import { chooseArea, chosenArea, isInside } from "./map-brush.tsx";
import { areMoved, chosenThresholds, KINDS, kindOf, modeColumn, ThresholdSliders } from "./modes.tsx";
import { documentAddress } from "./selection.ts";
import { Shares, shareColumns, tallyOf } from "./shares.tsx";

const MOVED = "The thresholds are not the paper's. A word that the run did not probe cannot become CT-Hard.";

interface CorpusWord extends WordOutline {
  text: string;
  system?: string;
  document: number;
  /** Among its document's words. */
  index: number;
}

/** Punctuation is left out, as in the paper. */
const isCounted = ({ pos }: WordOutline): boolean => pos !== "PUNCT";

/** With the parts of speech that occur. */
type CorpusWords = { all: CorpusWord[]; tags: string[] };

/** A corpus can have 100,000 words, so they are listed once for all views. */
const listed = new WeakMap<readonly DocumentOutline[], CorpusWords>();

export function wordsIn(documents: readonly DocumentOutline[]): CorpusWords {
  if (listed.has(documents)) return listed.get(documents) as CorpusWords;
  const all: CorpusWord[] = [];
  for (const [document, { words, summary, system }] of documents.entries()) {
    for (const [index, { start, end, pos, decision, x, y, best, fused }] of words.entries()) {
      const text = summary.slice(start, end);
      if (isCounted(words[index]))
        all.push({ start, end, pos, decision, x, y, best, fused, text, system, document, index });
    }
  }
  listed.set(documents, { all, tags: distinct(all.map(({ pos }) => pos)) });
  return wordsIn(documents);
}

export function Corpus({ documents }: { documents: DocumentOutline[] }): VNode {
  const thresholds = chosenThresholds();
  // The shares lie below the fold, so the map does not wait for them.
  const [mapIsShown, setMapIsShown] = useState(false);
  useEffect(() => setMapIsShown(true), []);
  const { all, tags } = wordsIn(documents);
  const onMap = useFiltered(all, [
    bySearch("find", "A word", ({ text }) => [text]),
    byChoice("pos", "Part of speech", tags, ({ pos }, tag) => pos === tag),
    bySystem(documents),
  ]);

  const area = chosenArea();
  const clear = area && <Button run={chooseArea}>Clear the area</Button>;
  const filters: Filter<CorpusWord>[] = [
    byChoice("mode", "Mode", [...KINDS, "fused"], (word, mode) => hasMode(word, kindOf(word, thresholds), mode)),
    { value: area?.join() ?? "", passes: (word) => isInside(word, area as Area), control: clear },
  ];
  const inList = useFiltered(onMap.rows, filters, Object.values(thresholds));

  return (
    <div class="stack">
      <div class="panel controls">
        {onMap.controls}
        <span class="spacer" />
        <ThresholdSliders />
      </div>
      <div class="columns">
        <ModeMap
          words={onMap.rows}
          thresholds={thresholds}
          hasThirdModel={documents.some((each) => each.hasThirdModel)}
        />
        <Table<CorpusWord>
          name="words"
          title="Words"
          help={
            <span aria-live="polite">
              {counted(inList.rows.length, "word")}
              {area &&
                ` with x from ${fixed(area[0])} to ${fixed(area[2])} and y from ${fixed(area[1])} to ${fixed(area[3])}`}
              . Each leads to its document.
            </span>
          }
          {...inList}
          pageSize={16}
          columns={[
            { name: "Document", value: (word) => documents[word.document].label, hidden: true },
            { name: "System", value: ({ system }) => system, hidden: true },
            ...OFFSETS,
            {
              ...wordColumn(({ document }) => documents[document].summary),
              to: ({ document, index }) => documentAddress(document, index),
              onPoint: ({ document }) => unpackAhead(documents[document]),
            },
            modeColumn("Mode", (word) => kindOf(word, thresholds)),
            { name: "Tag", value: ({ pos }) => pos },
            numberColumn("x", ({ x }) => x),
            numberColumn("y", ({ y }) => y),
            { name: "Best probe", value: ({ best }) => best, hidden: true },
            { name: "Fused", value: ({ fused = false }) => fused, hidden: true },
          ]}
        />
      </div>
      <Notices notes={[areMoved(thresholds) && MOVED]} />
      {mapIsShown && <Shares thresholds={thresholds} words={onMap.rows} />}
    </div>
  );
}

function hasMode(word: CorpusWord, kind: string, mode: string): boolean {
  return kind === mode || (mode === "CT" && kind === "CT-Hard") || (mode === "fused" && word.fused === true);
}

export function DocumentList({ documents }: { documents: DocumentOutline[] }): VNode {
  const thresholds = chosenThresholds();
  const all = useMemo(
    () => documents.map((each, index) => ({ ...each, index, ...tallyOf(each.words.filter(isCounted), thresholds) })),
    [documents, ...Object.values(thresholds)],
  );
  const filtered = useFiltered(all, [
    bySearch("search", "Id, summary or source", ({ label, summary, source }) => [label, summary, source]),
    bySystem(documents),
    byCut(),
  ]);

  return (
    <Table<(typeof all)[number]>
      name="documents"
      title="Documents"
      help={`${count(filtered.rows.length)} of ${counted(documents.length, "document")}, with the share of each summary's words in each mode.`}
      {...filtered}
      columns={[
        {
          ...ID,
          name: "Document",
          to: (row) => documentAddress(row.index),
          onPoint: (row) => unpackAhead(documents[row.index]),
        },
        systemColumn(documents),
        proseColumn("Summary", ({ summary }) => summary, 160),
        ...shareColumns(wordsIn(documents).all, 0),
        { name: "Source", value: ({ truncated }) => (truncated ? "cut" : "whole") },
      ]}
    />
  );
}
