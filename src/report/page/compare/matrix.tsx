// The table of mode changes. A cell chooses the words that are listed.
import type { VNode } from "preact";
import { inPercent, type ModeChange } from "../../../explain/comparison/comparison.ts";
import { MODES } from "../../../explain/modes.ts";
import type { ComparisonExcerpt } from "../../data.ts";
import { choiceAt, go, textAt } from "../address.ts";
import { ModeBadge } from "../explain/modes.tsx";
import { count, counted, fixed, interval } from "../format.ts";
import { glossed } from "../glossary.tsx";
import { ARROWS } from "../parts/choosing.tsx";
import { type Column, cellsOf, estimateColumns } from "../parts/columns.tsx";
import { Switch } from "../parts/controls.tsx";
import { Panel, Scroller } from "../parts/panel.tsx";

const TITLE = "Mode changes";
const SHARES: Record<string, string> = { all: "Share of all words", row: "Share of the row" };
const COLUMNS: Column<ModeChange>[] = [
  { name: "First mode", value: ({ from }) => from },
  { name: "Second mode", value: ({ to }) => to },
  { name: "Words", value: ({ words }) => words },
  ...estimateColumns<ModeChange>(SHARES.all, ({ share }) => share),
  ...estimateColumns<ModeChange>(SHARES.row, ({ shareOfMode }) => shareOfMode),
];
/** So that the list holds just what the cell counts. */
const NO_OTHER_FILTER = { words: undefined, tag: undefined, find: undefined };

export function Matrix({ figures: { changes } }: Pick<ComparisonExcerpt, "figures">): VNode {
  const shareOf = choiceAt("share", ["all", "row"]);
  const chosen = changes.find(({ from, to }) => from === textAt("from") && to === textAt("to"));
  const choose = (change?: ModeChange): void => go({ from: change?.from, to: change?.to, ...NO_OTHER_FILTER });

  function onKeyDown(event: KeyboardEvent, { from, to }: ModeChange): void {
    if (event.key === "Escape") choose();
    if (!Object.hasOwn(ARROWS, event.key) || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [across, up] = ARROWS[event.key];
    const [row, column] = [MODES[MODES.indexOf(from) - up], MODES[MODES.indexOf(to) + across]];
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
      help={glossed`Words by their [mode] under the first model (rows) and the second (columns). Choose a cell to list
        its words.`}
      controls={<Switch name="share" label="Shares" choices={["all", "row"]} show={(choice) => SHARES[choice]} />}
      svg
      csv={() => cellsOf(changes, COLUMNS)}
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
                  <ModeBadge kind={mode} />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {MODES.map((mode) => (
              <tr key={mode}>
                <th scope="row">
                  <ModeBadge kind={mode} />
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
