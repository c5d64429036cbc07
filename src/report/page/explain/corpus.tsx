import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import type { DocumentOutline } from "../../documents.ts";
import { choiceAt, go, link, textAt } from "../address.ts";
import { counted, fixed } from "../format.ts";
import { filterChoices, Search, Select, searchFor } from "../parts/controls.tsx";
import { wordColumns } from "../parts/in-context.tsx";
import { unpackAhead } from "../parts/packed.ts";
import { numberColumn, Table } from "../parts/table.tsx";
import { type CorpusWord, corpusOf } from "./corpus-words.ts";
import { ModeMap } from "./map.tsx";
import { isInside, parseArea } from "./map-layout.ts";
import { areMoved, Badge, chosenThresholds, KINDS, kindOf, ThresholdSliders, type Thresholds } from "./modes.tsx";
import { documentAddress } from "./selection.ts";
import { Shares } from "./shares.tsx";

const MODE_FILTERS = ["", ...KINDS, "fused"];

export function Corpus({ documents, hasThirdModel }: { documents: DocumentOutline[]; hasThirdModel: boolean }): VNode {
  const thresholds = chosenThresholds();
  // The shares lie below the fold, so the map does not wait for them.
  const [mapIsShown, setMapIsShown] = useState(false);
  useEffect(() => setMapIsShown(true), []);
  const corpus = corpusOf(documents);
  const tags = filterChoices(corpus.tags);
  const systems = useMemo(() => filterChoices(documents.map(({ system }) => system)), [documents]);
  const [query, tag, system, mode] = [
    textAt("find"),
    choiceAt("pos", tags),
    choiceAt("system", systems),
    choiceAt("mode", MODE_FILTERS),
  ];
  const area = parseArea(textAt("area"));

  const filtered = useMemo(() => {
    if (!query && !tag && !system) return corpus.words;
    const matches = searchFor(query);
    return corpus.words.filter(
      (word) =>
        (!tag || word.pos === tag) && (!system || documents[word.document].system === system) && matches(word.text),
    );
  }, [corpus, query, tag, system]);
  const listed = useMemo(
    () =>
      !mode && !area
        ? [...filtered]
        : filtered.filter((word) => (!area || isInside(word, area)) && hasMode(word, mode, thresholds)),
    [filtered, mode, textAt("area"), ...Object.values(thresholds)],
  );

  return (
    <div class="stack">
      <div class="panel controls">
        <Search name="find" label="Word" hint="Search" />
        <Select name="pos" label="Part of speech" choices={tags} value={tag} />
        {systems.length > 2 && <Select name="system" label="System" choices={systems} value={system} />}
        <span class="spacer" />
        <ThresholdSliders />
      </div>
      <div class="columns">
        <ModeMap words={filtered} thresholds={thresholds} hasThirdModel={hasThirdModel} />
        <Table<CorpusWord>
          name="words"
          title="Words"
          help={
            <span aria-live="polite">
              {counted(listed.length, "word")}
              {area &&
                ` with x from ${fixed(area[0])} to ${fixed(area[2])} and y from ${fixed(area[1])} to ${fixed(area[3])}`}
              . Each leads to its document.
            </span>
          }
          controls={
            <>
              <Select name="mode" label="Mode" choices={MODE_FILTERS} value={mode} />
              {area && (
                <button type="button" onClick={() => go({ area: undefined })}>
                  Clear the area
                </button>
              )}
            </>
          }
          rows={listed}
          pageSize={16}
          columns={[
            { name: "Document", value: (word) => documents[word.document].label, hidden: true },
            { name: "System", value: (word) => documents[word.document].system, hidden: true },
            ...wordColumns(({ document, index }: CorpusWord) => ({
              text: documents[document].summary,
              href: link(documentAddress(document, index)),
              onPointerEnter: () => unpackAhead(document),
            })),
            {
              name: "Mode",
              value: (word) => kindOf(word, thresholds),
              show: (word) => <Badge kind={kindOf(word, thresholds)} />,
            },
            { name: "Tag", value: ({ pos }) => pos },
            numberColumn("x", ({ x }) => x),
            numberColumn("y", ({ y }) => y),
            { name: "Best probe", value: ({ best }) => best, hidden: true },
            { name: "Fused", value: ({ fused = false }) => fused, hidden: true },
          ]}
        />
      </div>
      {areMoved(thresholds) && (
        <p class="notice">
          The thresholds are not the paper's. A word that the run did not probe cannot become CT-Hard.
        </p>
      )}
      {mapIsShown && <Shares thresholds={thresholds} words={filtered} />}
    </div>
  );
}

function hasMode(word: CorpusWord, mode: string, thresholds: Thresholds): boolean {
  const kind = kindOf(word, thresholds);
  return !mode || kind === mode || (mode === "CT" && kind === "CT-Hard") || (mode === "fused" && word.fused === true);
}
