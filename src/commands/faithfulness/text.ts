import type { Faithfulness, SettingTable } from "../../explain/faithfulness/table.ts";
import type { Estimate } from "../../stats/estimate.ts";
import { formatEstimate, formatNumber, formatTable, intervalsNote, paragraphs } from "../../terminal/format.ts";

export function formatFaithfulness(result: Faithfulness): string {
  const { documents, decisions, confidence, settings, costs, signature } = result;
  const intervals = intervalsNote(documents, confidence);
  const costRows = costs.map(({ method, passes, gigaflops, seconds }) => [
    method,
    ...[passes, gigaflops, seconds].map((figure) => figure.toFixed(1)),
  ]);
  return paragraphs([
    `Mean loss (-ln p) of ${decisions} decisions from ${documents} document(s), by budget. ${intervals}`,
    ...settings.map(formatSetting),
    settings[0].differences.length > 0 && formatDifferences(settings),
    costs.length > 0 && formatTable([["Cost of a document", "forward passes", "GFLOP", "about seconds"], ...costRows]),
    `Signature: ${signature}`,
  ]);
}

function formatSetting({ setting, better, budgets, methods }: SettingTable): string {
  return formatTable([
    [`${setting} (${better} is better)`, ...budgets.map(String), "change"],
    ...methods.map(({ method, losses, change }) => [
      method,
      ...losses.map(({ value }) => formatNumber(value, 2)),
      formatEstimate(change, 2),
    ]),
  ]);
}

function formatDifferences(settings: SettingTable[]): string {
  const cell = (advantage: Estimate): string =>
    formatEstimate(advantage, 2) + ((advantage.low ?? 0) * (advantage.high ?? 0) > 0 ? "*" : " ");
  const rows = settings[0].differences.map(({ methods }, pair) => [
    methods.join(" over "),
    ...settings.map(({ differences }) => cell(differences[pair].advantage)),
  ]);
  const table = formatTable([["Paired advantage", ...settings.map(({ setting }) => `${setting} `)], ...rows]);
  const isTested = settings[0].differences[0].advantage.low !== null;
  return `${table}\n${isTested ? "* The interval leaves out 0." : "There are too few documents to test these differences."}`;
}
