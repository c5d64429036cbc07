import type { VNode } from "preact";
import type { Cost, Faithfulness, SettingTable } from "../../../explain/faithfulness/table.ts";
import { isTooFew } from "../../../stats/paired-test.ts";
import { capitalized, counted, exactPercent } from "../format.ts";
import { glossed } from "../glossary.tsx";
import { type Column, estimateColumns, numberColumn } from "../parts/columns.tsx";
import { seriesLook } from "../parts/markers.ts";
import { Curves } from "../parts/plots.tsx";
import { Table } from "../parts/table.tsx";

/** A setting is named by what it does, and to what: "display-tokens", "remove-sentences" and so on. */
function wordingOf(setting: SettingTable["setting"]): { title: string; axis: string; help: string } {
  const [action, units] = setting.split("-");
  const [title, ranked] = [`${capitalized(action)} ${units}`, `${units} that a method ranks first`];
  if (action === "display")
    return { title, axis: `${capitalized(units)} shown`, help: `The model sees only the ${ranked}.` };
  const fate = units === "tokens" ? "blanked out" : "taken away";
  return { title, axis: `${capitalized(units)} removed`, help: `The ${ranked} are ${fate}.` };
}

export function FaithfulnessView({ result }: { result: Faithfulness }): VNode {
  const { settings, costs = [], decisions, documents, confidence } = result;
  const costOf = (method: string): Cost | undefined => costs.find((each) => each.method === method);
  const methods = settings[0].methods.map(({ method }, i) => ({ method, i, cost: costOf(method) }));
  type Row = (typeof methods)[number];
  const costColumn = (name: string, key: Exclude<keyof Cost, "method">): Column<Row> =>
    numberColumn(name, ({ cost }) => cost?.[key], 1);
  const pairs = settings[0].differences.map(({ methods }, index) => ({ methods, index }));
  return (
    <div class="stack">
      <p>
        {glossed`[Faithfulness] of each method, as the mean [loss] of ${counted(decisions, "token")} from
          ${counted(documents, "document")}. `}
        {documents > 1 &&
          glossed`Bands are ${exactPercent(confidence)} [intervals](Interval), from resampling documents.`}
      </p>
      <div class="columns">{settings.map(curvesOf)}</div>
      <Table
        name="changes"
        title="Change in loss"
        help="The mean over the budgets above 0, less the loss at 0. Costs are for one document."
        rows={methods}
        columns={[
          { name: "Method", value: ({ method }) => method },
          ...settings.flatMap(({ setting, better, methods }) =>
            estimateColumns<Row>(`${wordingOf(setting).title} (${better} is better)`, ({ i }) => methods[i].change),
          ),
          costColumn("Forward passes", "passes"),
          costColumn("About seconds", "seconds"),
        ]}
      />
      {pairs.length > 0 && (
        <Table
          name="advantages"
          title="Paired advantages"
          help={`Positive favours the first method. ${isTooFew(documents, confidence) ? "There are too few documents to test these differences." : "An interval that leaves out 0 shows a real difference."}`}
          rows={pairs}
          columns={[
            { name: "Methods", value: ({ methods }) => methods.join(" over ") },
            ...settings.flatMap(({ setting, differences }) =>
              estimateColumns<{ index: number }>(wordingOf(setting).title, ({ index }) => differences[index].advantage),
            ),
          ]}
        />
      )}
    </div>
  );
}

function curvesOf({ setting, better, budgets, methods }: SettingTable): VNode {
  const { title, axis, help } = wordingOf(setting);
  return (
    <Curves
      title={title}
      help={`${help} A ${better} loss is better.`}
      axes={{ x: axis, y: "Loss" }}
      ticks={budgets}
      curves={methods.map(({ method, losses }, n) => ({
        look: seriesLook(method, n),
        points: losses.flatMap(({ value, low, high }, i) =>
          value === null ? [] : { x: budgets[i], y: value, low, high },
        ),
      }))}
      csv={() => [
        ["method", "budget", "loss", "low", "high"],
        ...methods.flatMap(({ method, losses }) =>
          losses.map(({ value, low, high }, i) => [method, budgets[i], value, low, high]),
        ),
      ]}
    />
  );
}
