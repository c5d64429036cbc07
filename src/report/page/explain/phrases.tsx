import type { VNode } from "preact";
import type { Example, Memorised, Traced } from "../../../explain/tracing/traced.ts";
import type { TracedExcerpt } from "../../data.ts";
import { indexAt } from "../address.ts";
import { count, counted } from "../format.ts";
import { glossed } from "../glossary.tsx";
import { numberColumn } from "../parts/columns.tsx";
import { bySearch, useListed } from "../parts/lists.tsx";
import { Panel } from "../parts/panel.tsx";
import { Table } from "../parts/table.tsx";
import { layerOf, marked, Passage } from "../parts/texts.tsx";
import { modeColumn } from "./modes.tsx";

type Row = Traced["phrases"][number] & { index: number };

export function Phrases({ traced }: { traced: TracedExcerpt }): VNode {
  const { corpora, phrases, memorised, references, totals } = traced;
  const filtered = useListed(phrases, [bySearch("phrase-search", "Phrase", ({ phrase }) => [phrase])]);
  const firstFound = phrases.findIndex(({ found }) => found.some(({ count }) => count > 0));
  const open = indexAt("phrase", phrases.length) ?? Math.max(0, firstFound);
  const cut = (shown: number, total: number): string =>
    shown < total ? ` These are the first ${count(shown)} of ${count(total)}; trace.json has them all.` : "";
  const from = (corpus: number): string => (corpora.length > 1 ? ` in corpus ${corpus + 1}` : " in the corpus");

  function occurrencesIn({ name, texts }: Traced["corpora"][number], i: number): VNode {
    const { count: times, contextCount, examples } = phrases[open].found[i];
    return (
      <div key={name} class="occurrences">
        <h3>{corpora.length > 1 ? `Corpus ${i + 1}: ${name}` : name}</h3>
        <p class="help">
          {counted(times, "time")} in {counted(texts, "text")}, which have its opening {counted(contextCount, "time")}.
        </p>
        {examples.map((example) => occurrence(example, phrases[open].phrase))}
      </div>
    );
  }

  return (
    <div class="stack">
      <div class="columns wide-first">
        <Table<Row>
          name="phrases"
          title="Traced phrases"
          help={glossed`Phrases that end in a word of a traced mode, such as [PT] or [FT]. The probability is how often
            the corpus follows the opening with that word.${cut(phrases.length, totals.phrases)}`}
          {...filtered}
          open={open}
          pageSize={15}
          empty={phrases.length === 0 ? "No word of the run is in a traced mode." : undefined}
          columns={[
            { name: "Phrase", value: ({ phrase }) => phrase, to: ({ index }) => ({ phrase: index + 1 }) },
            modeColumn("Mode", ({ mode }) => mode),
            numberColumn("Summaries", ({ documents }) => documents, count),
            ...corpora.flatMap((_, i) => [
              numberColumn<Row>(`Count${from(i)}`, ({ found }) => found[i].count, count),
              numberColumn<Row>(`Probability${from(i)}`, ({ found }) => found[i].p),
            ]),
          ]}
        />
        {phrases[open] && <Panel title={`Where “${phrases[open].phrase}” occurs`}>{corpora.map(occurrencesIn)}</Panel>}
      </div>
      {references > 0 && (
        <Table<Memorised>
          name="memorised"
          title="References found in the corpus"
          help={`${count(totals.memorised)} of ${counted(references, "reference")} share more than three runs of seven words with some text, so the model may have seen them.${cut(memorised.length, totals.memorised)}`}
          rows={memorised}
          pageSize={10}
          empty="None."
          columns={[
            { name: "Id", value: ({ id }) => id },
            { name: "Reference", value: ({ reference }) => reference, kind: "prose" },
            numberColumn("Texts", ({ matches }) => matches, count),
            { name: "Closest text", value: ({ examples }) => examples[0]?.text, kind: "prose" },
            { name: "Where", value: ({ examples }) => examples[0]?.where, kind: "prose" },
            numberColumn("Shared runs", ({ examples }) => examples[0]?.shared, count),
          ]}
        />
      )}
    </div>
  );
}

function occurrence({ text, where }: Example, phrase: string): VNode {
  const start = text.toLowerCase().indexOf(phrase.toLowerCase());
  const matches = start < 0 ? [] : [{ start, end: start + phrase.length }];
  return (
    <Passage>
      {marked(text, [layerOf(matches, (match) => <span class="match pair">{match}</span>)])}
      <br />
      <small>{where}</small>
    </Passage>
  );
}
