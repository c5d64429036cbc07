// The source, a sentence to a row, shaded by what each part did for the chosen token.
import { type ComponentChildren, Fragment, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import { spanAt } from "../../../text/span.ts";
import type { DecisionDetails, Shading } from "../../documents.ts";
import { choiceAt } from "../address.ts";
import { clipped, fixed, visible } from "../format.ts";
import { isTerm } from "../glossary.ts";
import { Switch } from "../parts/controls.tsx";
import type { Cell } from "../parts/csv.ts";
import { Panel, Scroller } from "../parts/panel.tsx";
import { pictureOf } from "../parts/picture.ts";
import { documentName } from "../parts/quotes.tsx";
import { Term } from "../parts/term.tsx";
import { CITING_RULE, reliedOn } from "./citations.tsx";
import { changedSentences } from "./edited-source.ts";
import type { Live } from "./live.ts";
import { linesOf } from "./pieces.ts";
import { bestSentence, type OpenDocument, type Selection } from "./selection.ts";
import { EditedSentence, SentenceBox, SentenceTools } from "./sentence-edits.tsx";
import { Scale, shadedLines, type Unit } from "./shading.tsx";

const SIDE_BY_SIDE = "side by side";

interface SourceProps {
  document: OpenDocument;
  selection?: Selection;
  live?: Live;
}

export function Source({ document, selection, live }: SourceProps): VNode {
  const { source, details } = document;
  const lines = useMemo(() => linesOf(source, details), [source, details.tokens]);
  const { edits, scored } = live ?? details.edited ?? {};
  const changed = useMemo(
    () => edits && changedSentences({ ...document, sentences: details.sentences }, { edits, scored }),
    [source, details.sentences, edits, scored],
  );
  const shadings = selection?.shadings ?? {};
  const methods = Object.keys(shadings);
  const choices = methods.length > 1 ? [...methods, SIDE_BY_SIDE] : methods;
  const method = choiceAt("method", choices);
  const unit = choiceAt<Unit>("unit", ["token", "sentence"]);
  const shown = methods.filter((name) => name === method || method === SIDE_BY_SIDE);
  const columns = shown.map((name) => shadedLines(lines, shadings[name], unit));
  const decision: Partial<DecisionDetails> = details.decisions[selection?.decision ?? -1] ?? {};
  const { sentenceP: probes, fusion } = decision;
  const { citations = [] } = details;
  const citation =
    citations[selection?.citation ?? (decision.start === undefined ? -1 : spanAt(citations, decision.start))];
  const cited: number[] | undefined = citation?.scores;
  const relied = selection?.citation === undefined ? [] : reliedOn(citation);
  const best = bestSentence(decision);
  const nameAt = (i: number): string | undefined =>
    details.sentences[i] && documentName(document, details.sentences[i]);
  const textOf = ({ start, end }: { start: number; end: number }): string => source.slice(start, end);

  /** A row for each sentence, or for each token if those are shaded, with all that stands beside its sentence. */
  function csv(): Cell[][] {
    const beside = (i: number): Record<string, Cell> => ({
      ...(probes && { probe: probes[i], fused: fusion?.sentences.includes(i) ?? false }),
      ...(cited && { citation: cited[i] }),
      ...(relied.length > 0 && { cited: relied.includes(i) }),
      ...(document.documents && { document: nameAt(i) }),
      ...(edits?.length && { edit: editOf(edits.find(({ sentence }) => sentence === i)?.text) }),
    });
    const scores = (of: (shading: Shading) => number): Record<string, Cell> =>
      Object.fromEntries(methods.map((name) => [name, Number(of(shadings[name]).toPrecision(4))]));
    const rows =
      unit === "token" && methods.length > 0
        ? details.tokens.map(({ start, end }, i) => {
            const at = spanAt(details.sentences, start);
            const token = { token: textOf({ start, end }), start, end };
            return { ...token, ...scores(({ tokens, unit }) => tokens[i] * unit), sentence: at + 1, ...beside(at) };
          })
        : details.sentences.map((sentence, i) => {
            return { sentence: i + 1, text: textOf(sentence), ...beside(i), ...scores((each) => each.sentences[i]) };
          });
    return [Object.keys(rows[0] ?? {}), ...rows.map(Object.values)];
  }

  const span = Math.max(1, columns.length);
  const width = span + [probes, cited, live].filter(Boolean).length;
  function cells(i: number): ComponentChildren {
    const original = textOf(details.sentences[i]);
    const change = changed?.get(i);
    if (change) {
      return (
        <td colSpan={span}>
          <EditedSentence {...change} original={original} />
        </td>
      );
    }
    if (columns.length === 0) return <td dir="auto">{original}</td>;
    return columns.map((column, at) => (
      <td key={shown[at]} dir="auto">
        {column.lines[i]}
      </td>
    ));
  }

  return (
    <Panel
      title="Source"
      help={selection && <Guide selection={selection} shaded={methods.length > 0} live={live !== undefined} />}
      controls={
        methods.length > 0 && (
          <>
            <Switch name="method" label="Method" choices={choices} value={method} />
            <Switch
              name="unit"
              label="Shade by"
              choices={["token", "sentence"]}
              value={unit}
              show={(name) => `by ${name}`}
            />
          </>
        )
      }
      svg={pictureOf}
      csv={csv}
    >
      <Scroller label="Source">
        <table class={columns.length > 1 ? "source compared" : "source"} style={{ "--columns": span }}>
          <thead>
            <tr>
              <th scope="col">
                <span class="unseen">Sentence</span>
              </th>
              {shown.map((name, at) => (
                <th key={name} scope="col" class="text">
                  {isTerm(name) ? <Term name={name} /> : name}
                  <Scale largest={columns[at].largest} shading={shadings[name]} />
                </th>
              ))}
              {shown.length === 0 && <th scope="col">Text</th>}
              {probes && (
                <th scope="col" class="probe">
                  <Term name="Probe" />
                </th>
              )}
              {cited && (
                <th scope="col" class="probe">
                  <Term name="Citation" />
                </th>
              )}
              {live && (
                <th scope="col" class="tools unsaved">
                  Change
                </th>
              )}
            </tr>
          </thead>
          <tbody>
            {lines.map(({ unread }, i) => (
              <Fragment key={i}>
                {nameAt(i) !== nameAt(i - 1) && (
                  <tr>
                    <th scope="rowgroup" colSpan={1 + width} class="document-name">
                      {nameAt(i)}
                    </th>
                  </tr>
                )}
                <tr
                  data-start={details.sentences[i].start}
                  class={i === best ? "best" : relied.includes(i) ? "relied" : undefined}
                >
                  <th scope="row">{i + 1}</th>
                  {cells(i)}
                  {probes && (
                    <Level
                      value={probes[i]}
                      most={1}
                      tags={[i === best && "best", fusion?.sentences.includes(i) && "fused"]}
                    />
                  )}
                  {cited && (
                    <Level value={cited[i]} most={Math.max(1, ...cited)} tags={[relied.includes(i) && "cited"]} />
                  )}
                  {live && <SentenceTools live={live} index={i} />}
                </tr>
                {live?.typing?.sentence === i && (
                  <tr class="unsaved">
                    <td colSpan={1 + width}>
                      <SentenceBox live={live} index={i} />
                    </td>
                  </tr>
                )}
                {unread && (
                  <tr class="unread">
                    <th scope="row">✂</th>
                    <td colSpan={width} dir="auto">
                      <b>
                        <Term name="Cut off" />: the model did not read this.
                      </b>{" "}
                      {unread}
                    </td>
                  </tr>
                )}
              </Fragment>
            ))}
          </tbody>
        </table>
      </Scroller>
    </Panel>
  );
}

const editOf = (text?: string): Cell => (text === "" ? "(struck out)" : text);

function Guide({ selection, shaded, live }: { selection: Selection; shaded: boolean; live: boolean }): VNode {
  const subject = `“${clipped(visible(selection.text), 40)}”`;
  if (selection.citation !== undefined)
    return (
      <>
        Marked as cited are the sentences that “{clipped(selection.text, 40)}” relied on: those with at least{" "}
        {CITING_RULE}.
      </>
    );
  if (shaded) {
    return (
      <>
        Shaded by <Term name="Attribution">attribution</Term> for {subject}.
        {live && " Strike out or edit a sentence to see the summary's probabilities move."}
      </>
    );
  }
  if (live) return <>{subject} has no attribution yet. Run a method on it, from the panel that explains it.</>;
  return (
    <>
      {subject} has no attribution. By default only tokens in mode CT get one; <code>--all-decisions</code> gives one to
      all.
    </>
  );
}

function Level({ value, most, tags }: { value: number; most: number; tags: (string | false | undefined)[] }): VNode {
  return (
    <td class="probe">
      {fixed(value)}
      <span class="track">
        <span class="level" style={{ width: `${Math.max(0, (100 * value) / most)}%` }} />
      </span>
      {tags.map((tag) => tag && <b key={tag}>{tag}</b>)}
    </td>
  );
}
