// The source, a sentence to a row, shaded by what each part did for the chosen token.
import { type ComponentChildren, Fragment, type VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Cell } from "../../../text/csv-row.ts";
import { spanAt } from "../../../text/span.ts";
import type { DecisionDetails, Shading } from "../../documents.ts";
import { choiceAt } from "../address.ts";
import { clipped, fixed, textIn, visible } from "../format.ts";
import { glossed, isTerm, Term } from "../glossary.tsx";
import { Switch } from "../parts/controls.tsx";
import { Panel, Scroller } from "../parts/panel.tsx";
import { documentName } from "../parts/texts.tsx";
import { CITING_RULE, reliedOn } from "./citations.tsx";
import { changedSentences } from "./edited-source.ts";
import { bestSentence, type ReadingProps, type Selection } from "./selection.ts";
import { EditedSentence, SentenceBox, SentenceTools } from "./sentence-edits.tsx";
import { linesOf, shadedLines, type Unit } from "./shading.tsx";

const SIDE_BY_SIDE = "side by side";
const UNITS: Unit[] = ["token", "sentence"];

export function Source({ document, selection, live }: ReadingProps): VNode {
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
  const unit = choiceAt("unit", UNITS);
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
            const token = { token: source.slice(start, end), start, end };
            return { ...token, ...scores(({ tokens, unit }) => tokens[i] * unit), sentence: at + 1, ...beside(at) };
          })
        : details.sentences.map((sentence, i) => {
            const text = textIn(source, sentence);
            return { sentence: i + 1, text, ...beside(i), ...scores(({ sentences }) => sentences[i]) };
          });
    return [Object.keys(rows[0] ?? {}), ...rows.map(Object.values)];
  }

  const span = Math.max(1, columns.length);
  const width = span + [probes, cited, live].filter(Boolean).length;
  function cells(i: number): ComponentChildren {
    const original = textIn(source, details.sentences[i]);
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
      help={selection && guideTo(selection, methods.length > 0, live !== undefined)}
      controls={
        methods.length > 0 && [
          <Switch name="method" label="Method" choices={choices} />,
          <Switch name="unit" label="Shade by" choices={UNITS} show={(name) => `by ${name}`} />,
        ]
      }
      svg
      csv={csv}
    >
      <Scroller label="Source">
        <table class={columns.length > 1 ? "source compared" : "source"} style={{ "--columns": span }}>
          <thead>
            <tr>
              <th scope="col">
                <span class="unseen">Sentence</span>
              </th>
              {shown.map((name, at) =>
                heading("text", [isTerm(name) ? <Term name={name} /> : name, columns[at].scale]),
              )}
              {shown.length === 0 && <th scope="col">Text</th>}
              {probes && heading("probe", <Term name="Probe" />)}
              {cited && heading("probe", <Term name="Citation" />)}
              {live && heading("tools unsaved", "Change")}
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
                  {probes && level(probes[i], 1, [i === best && "best", fusion?.sentences.includes(i) && "fused"])}
                  {cited && level(cited[i], Math.max(1, ...cited), [relied.includes(i) && "cited"])}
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
                      <b>{glossed`[Cut off]: the model did not read this.`}</b> {unread}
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

function guideTo({ text, citation }: Selection, isShaded: boolean, isLive: boolean): ComponentChildren {
  if (citation !== undefined)
    return `Marked as cited are the sentences that “${clipped(text, 40)}” relied on: those with at least ${CITING_RULE}.`;
  const subject = `“${clipped(visible(text), 40)}”`;
  const editing = isLive && " Strike out or edit a sentence to see the summary's probabilities move.";
  if (isShaded) return glossed`Shaded by [attribution] for ${subject}.${editing}`;
  if (isLive) return `${subject} has no attribution yet. Run a method on it, from the panel that explains it.`;
  return glossed`${subject} has no attribution. By default only tokens in mode CT get one;
    ${<code>--all-decisions</code>} gives one to all.`;
}

const heading = (look: string, content: ComponentChildren): VNode => (
  <th scope="col" class={look}>
    {content}
  </th>
);

function level(value: number, most: number, tags: (string | false | undefined)[]): VNode {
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
