// The table of mode changes. A cell chooses the words that are listed.
import type { VNode } from "preact";
import { inPercent, type ModeChange } from "../../../explain/comparison/comparison.ts";
import { MODES } from "../../../explain/modes.ts";
import type { ComparisonExcerpt } from "../../data.ts";
import { choiceAt, go, textAt } from "../address.ts";
import { Badge } from "../explain/modes.tsx";
import { count, counted, fixed, interval } from "../format.ts";
import { Switch } from "../parts/controls.tsx";
import type { Cell } from "../parts/csv.ts";
import { Panel, Scroller } from "../parts/panel.tsx";
import { pictureOf } from "../parts/picture.ts";
import { Term } from "../parts/term.tsx";

const TITLE = "Mode changes";
const SHARES = { all: "Share of all words", row: "Share of the row" };
/** So that the list holds just what the cell counts. */
const NO_OTHER_FILTER = { words: undefined, tag: undefined, find: undefined };
const STEPS: Record<string, [down: number, across: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

export function Matrix({ figures: { changes } }: Pick<ComparisonExcerpt, "figures">): VNode {
  const shareOf = choiceAt("share", ["all", "row"]);
  const chosen = changes.find(({ from, to }) => from === textAt("from") && to === textAt("to"));
  const choose = (change?: ModeChange): void => go({ from: change?.from, to: change?.to, ...NO_OTHER_FILTER });

  function onKeyDown(event: KeyboardEvent, { from, to }: ModeChange): void {
    if (event.key === "Escape") choose();
    if (!(event.key in STEPS) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [down, across] = STEPS[event.key];
    const [row, column] = [MODES[MODES.indexOf(from) + down], MODES[MODES.indexOf(to) + across]];
    const next = changes.findIndex((each) => each.from === row && each.to === column);
    (event.currentTarget as HTMLElement).closest("tbody")?.querySelectorAll("button")[next]?.focus();
  }

  function cell(change: ModeChange): VNode {
    const { from, to, words } = change;
    const share = inPercent(shareOf === "row" ? change.shareOfMode : change.share);
    return (
      <td key={to}>
        <button
          type="button"
          class={words === 0 ? "none" : from === to ? "kept" : "changed"}
          style={{ "--strength": Math.sqrt((share.value ?? 0) / 100) }}
          aria-pressed={change === chosen}
          tabIndex={change === (chosen ?? changes[0]) ? 0 : -1}
          onClick={() => choose(change === chosen ? undefined : change)}
          onKeyDown={(event) => onKeyDown(event, change)}
        >
          <span class="unseen">{`${from} to ${to}, ${counted(words, "word")}`}</span>
          <b aria-hidden="true">{count(words)}</b>
          {words > 0 && <span>{`${fixed(share.value, 1)}%`}</span>}
          {words > 0 && <span class="interval">{interval(share, 1)}</span>}
        </button>
      </td>
    );
  }

  return (
    <Panel
      title={TITLE}
      help={
        <>
          Words by their <Term name="Mode">mode</Term> under the first model (rows) and the second (columns). Choose a
          cell to list its words.
        </>
      }
      controls={
        <Switch
          name="share"
          label="Shares"
          choices={Object.keys(SHARES)}
          value={shareOf}
          show={(choice) => SHARES[choice as keyof typeof SHARES]}
        />
      }
      svg={pictureOf}
      csv={() => csvOf(changes)}
    >
      <Scroller label={TITLE}>
        <table class="matrix">
          <thead>
            <tr>
              <th scope="col">
                <small>First ↓ Second →</small>
              </th>
              {MODES.map((mode) => (
                <th key={mode} scope="col">
                  <Badge kind={mode} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {MODES.map((mode) => (
              <tr key={mode}>
                <th scope="row">
                  <Badge kind={mode} />
                </th>
                {changes.filter(({ from }) => from === mode).map(cell)}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </Panel>
  );
}

function csvOf(changes: readonly ModeChange[]): Cell[][] {
  const named = (name: string): string[] => [name, `${name} low`, `${name} high`];
  return [
    ["First mode", "Second mode", "Words", ...named(SHARES.all), ...named(SHARES.row)],
    ...changes.map(({ from, to, words, share, shareOfMode }) => [
      from,
      to,
      words,
      ...[share, shareOfMode].flatMap(({ value, low, high }) => [value, low, high]),
    ]),
  ];
}
