// Why the model wrote the chosen token: what each of the models expected in its place.
import type { VNode } from "preact";
import type { Alternative, ByConfiguration } from "../../../explain/explanation.ts";
import type { Cell } from "../../../text/csv-row.ts";
import { type DecisionDetails, placeOf } from "../../documents.ts";
import { go } from "../address.ts";
import { clipped, fixed, probability, significant, visible } from "../format.ts";
import { GLOSSARY, glossed, Term, type TermName } from "../glossary.tsx";
import { Chips } from "../parts/controls.tsx";
import { Panel } from "../parts/panel.tsx";
import { documentName, ToSentence } from "../parts/texts.tsx";
import { chosenThresholds, kindOf, ModeBadge } from "./modes.tsx";
import { bestSentence, decisionsOf, type ReadingProps } from "./selection.ts";

type Configuration = keyof ByConfiguration<unknown>;

const CONFIGURATIONS: Record<Configuration, TermName> = {
  full: "With the source",
  empty: "Without the source",
  lm: "Language model",
  other: "Third model",
};

export function Inspector({ document, selection, edited, live }: ReadingProps): VNode | null {
  const { word, decision: index } = selection ?? {};
  if (word === undefined || index === undefined) return null;
  const { start, end, pos } = document.words[word];
  const { decisions, sentences } = document.details;
  const decision = decisions[index];
  const { distance, fusion, shadings } = decision;
  const tokens = decisionsOf(document, word);
  const [place, best] = [placeOf(decision), bestSentence(decision)];
  // The outline has the unrounded figures, so the mode here is always the one in the summary.
  const kind = kindOf(index === tokens[0] ? document.words[word] : place, chosenThresholds());
  const configurations = (Object.keys(CONFIGURATIONS) as Configuration[]).filter((name) => name in decision.p);
  const untried = live?.methods.filter((method) => !(method in shadings)) ?? [];

  const csv = (): Cell[][] => [
    ["model", "distance", "rank", "token", "probability"],
    ...configurations.flatMap((name) => {
      const model = [CONFIGURATIONS[name], name === "full" ? 0 : distance[name]];
      const guesses = decision.alternatives[name] ?? [];
      return [
        [...model, "written", decision.text, decision.p[name]],
        ...(name === "full" && edited ? [[...model, "written, after the edits", decision.text, edited[index]]] : []),
        ...guesses.map(({ text, p }, i) => [...model, i + 1, text, p]),
      ];
    }),
  ];

  return (
    <Panel title={`Why “${clipped(document.summary.slice(start, end), 40)}”?`} svg csv={csv}>
      {tokens.length > 1 && (
        <Chips
          label={<Term name="Token">Tokens</Term>}
          chips={tokens.map((each) => visible(decisions[each].text))}
          chosen={tokens.indexOf(index)}
          choose={(i) => go({ word: word + 1, token: i + 1 })}
          isSaved
        />
      )}
      <p class="verdict" aria-live="polite">
        <ModeBadge kind={kind} /> {GLOSSARY[kind]} {(kind === "CT" || kind === "CT-Hard") && <Effect p={decision.p} />}{" "}
        {best !== undefined && (
          <>
            The best single sentence is{" "}
            <ToSentence sentence={sentences[best]}>
              {[`number ${best + 1}`, documentName(document, sentences[best])].filter(Boolean).join(", in ")}
            </ToSentence>
            , which gives it {fixed(place.best)}.{" "}
          </>
        )}
        {fusion &&
          glossed`Sentences ${fusion.sentences[0] + 1} and ${fusion.sentences[1] + 1} are a [fused pair]: together they
            give it ${fixed(fusion.p)}, against ${fixed(place.best)} from the best one. `}
        <Term name="Part of speech">
          <small>{pos}</small>
        </Term>
      </p>
      <div class="models">{configurations.map((name) => expectation(name, decision, edited?.[index]))}</div>
      <Chips label="Run on this token:" chips={untried} choose={(i) => live?.attribute(index, untried[i])} />
    </Panel>
  );
}

/** A mode compares whole predictions, so the source may change one and still speak against the word. */
function Effect({ p: { full, empty } }: Pick<DecisionDetails, "p">): VNode | null {
  const format = probability(full) === probability(empty) ? significant : probability;
  const change = `this token's probability from ${format(empty)} to ${format(full)}.`;
  if (full < empty) return <b>The source lowers {change}</b>;
  return full > empty ? <>The source raises {change}</> : null;
}

function expectation(name: Configuration, decision: DecisionDetails, edited?: number): VNode {
  const now = edited === undefined ? "probability" : <b>now {probability(edited)}</b>;
  const guess = ({ token, text, p }: Alternative, rank: number): VNode => (
    <li key={rank} class={token === decision.token ? "written" : undefined}>
      <span class="fill" style={{ width: `${100 * p}%` }} />
      <span dir="auto">{visible(text)}</span>
      <span>{fixed(p)}</span>
    </li>
  );
  return (
    <div key={name}>
      <h3>
        <Term name={CONFIGURATIONS[name]} />
      </h3>
      <p class="probability">{probability(decision.p[name] ?? 0)}</p>
      <p class="help">{name === "full" ? now : glossed`[distance] ${fixed(decision.distance[name])}`}</p>
      <ol class="guesses" aria-label={`Likeliest tokens: ${CONFIGURATIONS[name]}`}>
        {decision.alternatives[name]?.map(guess)}
      </ol>
    </div>
  );
}
