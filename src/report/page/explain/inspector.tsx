// Why the model wrote the chosen token: what each of the models expected in its place.
import type { VNode } from "preact";
import type { Alternative, ByConfiguration } from "../../../explain/explanation.ts";
import { type DecisionDetails, placeOf } from "../../documents.ts";
import { go } from "../address.ts";
import { clipped, fixed, probability, significant, visible } from "../format.ts";
import { GLOSSARY, type TermName } from "../glossary.ts";
import type { Cell } from "../parts/csv.ts";
import { Panel } from "../parts/panel.tsx";
import { pictureOf } from "../parts/picture.ts";
import { documentName, ToSentence } from "../parts/quotes.tsx";
import { Term } from "../parts/term.tsx";
import type { Live } from "./live.ts";
import { Badge, chosenThresholds, kindOf } from "./modes.tsx";
import { bestSentence, decisionsOf, type OpenDocument } from "./selection.ts";

type Configuration = keyof ByConfiguration<unknown>;

const CONFIGURATIONS: Record<Configuration, TermName> = {
  full: "With the source",
  empty: "Without the source",
  lm: "Language model",
  other: "Third model",
};

interface InspectorProps {
  document: OpenDocument;
  word: number;
  decision: number;
  /** Each decision's probability under the edits of the source. */
  edited?: readonly number[];
  live?: Live;
}

export function Inspector({ document, word, decision: index, edited, live }: InspectorProps): VNode {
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
    <Panel title={`Why “${clipped(document.summary.slice(start, end), 40)}”?`} svg={pictureOf} csv={csv}>
      {tokens.length > 1 && (
        <p class="chips">
          <Term name="Token">Tokens</Term>
          {tokens.map((each, i) => (
            <button
              key={each}
              type="button"
              aria-pressed={each === index}
              onClick={() => go({ word: word + 1, token: i + 1 })}
            >
              {visible(decisions[each].text)}
            </button>
          ))}
        </p>
      )}
      <p class="verdict" aria-live="polite">
        <Badge kind={kind} /> {GLOSSARY[kind]} {(kind === "CT" || kind === "CT-Hard") && <Effect p={decision.p} />}{" "}
        {best !== undefined && (
          <>
            The best single sentence is{" "}
            <ToSentence sentence={sentences[best]}>
              {[`number ${best + 1}`, documentName(document, sentences[best])].filter(Boolean).join(", in ")}
            </ToSentence>
            , which gives it {fixed(place.best)}.{" "}
          </>
        )}
        {fusion && (
          <>
            Sentences {fusion.sentences[0] + 1} and {fusion.sentences[1] + 1} are a{" "}
            <Term name="Fused pair">fused pair</Term>: together they give it {fixed(fusion.p)}, against{" "}
            {fixed(place.best)} from the best one.{" "}
          </>
        )}
        <Term name="Part of speech">
          <small>{pos}</small>
        </Term>
      </p>
      <div class="models">
        {configurations.map((name) => (
          <Expectation
            key={name}
            name={name}
            decision={decision}
            edited={name === "full" ? edited?.[index] : undefined}
          />
        ))}
      </div>
      {untried.length > 0 && (
        <p class="chips unsaved">
          Run on this token:
          {untried.map((method) => (
            <button key={method} type="button" onClick={() => live?.attribute(index, method)}>
              {method}
            </button>
          ))}
        </p>
      )}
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

function Expectation({
  name,
  decision,
  edited,
}: {
  name: Configuration;
  decision: DecisionDetails;
  edited?: number;
}): VNode {
  const guess = ({ token, text, p }: Alternative, rank: number): VNode => (
    <li key={rank} class={token === decision.token ? "written" : undefined}>
      <span class="fill" style={{ width: `${100 * p}%` }} />
      <span dir="auto">{visible(text)}</span>
      <span>{fixed(p)}</span>
    </li>
  );
  return (
    <div>
      <h3>
        <Term name={CONFIGURATIONS[name]} />
      </h3>
      <p class="probability">{probability(decision.p[name] ?? 0)}</p>
      <p class="help">
        {name === "full" ? (
          edited === undefined ? (
            "probability"
          ) : (
            <b>now {probability(edited)}</b>
          )
        ) : (
          <>
            <Term name="Distance">distance</Term> {fixed(decision.distance[name])}
          </>
        )}
      </p>
      <ol class="guesses" aria-label={`Likeliest tokens: ${CONFIGURATIONS[name]}`}>
        {decision.alternatives[name]?.map(guess)}
      </ol>
    </div>
  );
}
