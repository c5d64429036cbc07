import type { VNode } from "preact";
import type { Cost, Faithfulness, SettingTable } from "../../../explain/faithfulness/table.ts";
import type { Estimate } from "../../../stats/estimate.ts";
import { isTooFew } from "../../../stats/paired-test.ts";
import { counted, exactPercent, fixed } from "../format.ts";
import { Curves } from "../parts/curves.tsx";
import { estimateColumns } from "../parts/error-bars.tsx";
import { seriesLook } from "../parts/markers.ts";
import { numberColumn, Table } from "../parts/table.tsx";
import { Term } from "../parts/term.tsx";

const WORDING: Record<SettingTable["setting"], { title: string; axis: string; help: string }> = {
  "display-tokens": {
    title: "Display tokens",
    axis: "Tokens shown",
    help: "The model sees only the tokens that a method ranks first.",
  },
  "remove-tokens": {
    title: "Remove tokens",
    axis: "Tokens removed",
    help: "The tokens that a method ranks first are blanked out.",
  },
  "display-sentences": {
    title: "Display sentences",
    axis: "Sentences shown",
    help: "The model sees only the sentences that a method ranks first.",
  },
  "remove-sentences": {
    title: "Remove sentences",
    axis: "Sentences removed",
    help: "The sentences that a method ranks first are taken away.",
  },
};

export function FaithfulnessView({ result }: { result: Faithfulness }): VNode {
  const { settings, costs = [], decisions, documents, confidence } = result;
  const methods = settings[0].methods.map(({ method }, index) => ({
    method,
    index,
    cost: costs.find((each) => each.method === method),
  }));
  type Row = (typeof methods)[number];
  const costColumn = (name: string, key: Exclude<keyof Cost, "method">) =>
    numberColumn<Row>(
      name,
      ({ cost }) => cost?.[key],
      (value) => fixed(value, 1),
    );
  const pairs = settings[0].differences.map(({ methods }, index) => ({ methods, index }));
  return (
    <div class="stack">
      <p>
        <Term name="Faithfulness" /> of each method, as the mean <Term name="Loss">loss</Term> of{" "}
        {counted(decisions, "token")} from {counted(documents, "document")}.{" "}
        {documents > 1 && (
          <>
            Bands are {exactPercent(confidence)} <Term name="Interval">intervals</Term>, from resampling documents.
          </>
        )}
      </p>
      <div class="columns">
        {settings.map((table) => (
          <SettingCurves key={table.setting} table={table} />
        ))}
      </div>
      <Table
        name="changes"
        title="Change in loss"
        help="The mean over the budgets above 0, less the loss at 0. Costs are for one document."
        rows={methods}
        columns={[
          { name: "Method", value: ({ method }) => method },
          ...settings.flatMap(({ setting, better, methods }) =>
            estimateColumns<Row>(
              `${WORDING[setting].title} (${better} is better)`,
              ({ index }) => methods[index].change,
              2,
            ),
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
              estimateColumns(
                WORDING[setting].title,
                ({ index }: { index: number }): Estimate => differences[index].advantage,
                2,
              ),
            ),
          ]}
        />
      )}
    </div>
  );
}

function SettingCurves({ table: { setting, better, budgets, methods } }: { table: SettingTable }): VNode {
  const { title, axis, help } = WORDING[setting];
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
