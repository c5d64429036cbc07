// A summary's words, marked where its references have them too.
import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { matchesOf, type SummaryList, type SummaryRow, type Term, termFinder } from "../../summaries.ts";
import { choiceAt } from "../address.ts";
import { figureName, fixed } from "../format.ts";
import { Select } from "../parts/controls.tsx";
import { Panel } from "../parts/panel.tsx";
import { pictureOf } from "../parts/picture.ts";

const MATCH_CLASSES = [undefined, "match single", "match pair"];

const AS_ROUGE =
  " They are read as this run's ROUGE reads them, though it counts a repeated word only as often as both texts have it.";

export function Matches({ list, row, shown }: { list: SummaryList; row: SummaryRow; shown: string[] }): VNode {
  const termsOf = useMemo(() => termFinder(list), [list]);
  const { texts, columns } = list;
  const hasReferences = row.references.length > 0;
  const others = hasReferences ? row.references : row.source === undefined ? [] : [row.source];
  const choices = ["", ...others.map((_, i) => String(i + 1))];
  const only = choiceAt("reference", choices);
  const compared = others
    .map((text, i) => ({ text, number: i + 1, terms: termsOf(text) }))
    .filter(({ number }) => !only || number === Number(only));
  const own = termsOf(row.summary);
  const figures = shown.map((path) => ({ path, value: row.values[columns.indexOf(path)] }));

  return (
    <Panel
      title="Matched words"
      help={`Words that the summary shares with ${hasReferences ? "its references" : "its source"}.${hasReferences && columns.some((path) => path.startsWith("scores.rouge")) ? AS_ROUGE : ""}`}
      controls={others.length > 1 && <Select name="reference" label="Reference" choices={choices} value={only} />}
      svg={pictureOf}
    >
      <div class="columns">
        <div>
          <h3>Summary</h3>
          <p class="passage large" dir="auto">
            {marked(
              texts[row.summary],
              own,
              compared.map(({ terms }) => terms),
            )}
          </p>
          <p class="legend">
            <span class="match pair">in a shared pair of words</span>
            <span class="match single">shared alone</span>
          </p>
          <dl class="figures">
            {figures.map(({ path, value }) => (
              <div key={path}>
                <dt>{figureName(path)}</dt>
                <dd>{fixed(value, 3)}</dd>
              </div>
            ))}
          </dl>
        </div>
        <div>
          <h3>{hasReferences ? (others.length > 1 ? "References" : "Reference") : "Source"}</h3>
          {compared.map(({ text, number, terms }) => (
            <p key={number} class="passage" dir="auto">
              {others.length > 1 && <small>{number} </small>}
              {marked(texts[text], terms, [own])}
            </p>
          ))}
          {others.length === 0 && <p class="help">The record has neither a reference nor a source.</p>}
          {hasReferences && row.source !== undefined && (
            <details class="unsaved">
              <summary>Source</summary>
              <p class="passage" dir="auto">
                {texts[row.source]}
              </p>
            </details>
          )}
        </div>
      </div>
    </Panel>
  );
}

function marked(text: string, own: Term[], others: Term[][]): ComponentChildren {
  const matches = matchesOf(own, others);
  return [
    own.map(({ start, end }, i) => [
      text.slice(own[i - 1]?.end ?? 0, start),
      matches[i] ? (
        <span key={i} class={MATCH_CLASSES[matches[i]]}>
          {text.slice(start, end)}
        </span>
      ) : (
        text.slice(start, end)
      ),
    ]),
    text.slice(own.at(-1)?.end ?? 0),
  ];
}
