// What `compare` says of the records that it left out, and of whatever but the checkpoints may explain a change.
import { join } from "node:path";
import { forCaller, option } from "../../errors.ts";
import { type Both, type ChangeTable, type LeftOutReason, SIDES } from "../../explain/comparison/comparison.ts";
import type { Pairing } from "../../explain/comparison/pairing.ts";
import type { ExplainedRun } from "../explain/explained-run.ts";
import type { Indexed, RunIndex } from "./run-index.ts";

type Runs = Both<ExplainedRun>;

export function modelName({ manifest }: ExplainedRun, role = "summarizer"): string {
  return manifest.models?.[role]?.name ?? "none";
}

/** Each completes "Left out: ". */
function reasonsIn({ first, second }: Runs): Record<LeftOutReason, string> {
  return {
    summaryDiffers: "the runs have different summaries of the source",
    sourceDiffers: "the runs have different sources under the id",
    failedInFirst: `failed in ${first.folder}`,
    failedInSecond: `failed in ${second.folder}`,
    onlyInFirst: `no result in ${second.folder}`,
    onlyInSecond: `no result in ${first.folder}`,
  };
}

export function whyLeftOut(reason: LeftOutReason, runs: Runs): string {
  return `Left out: ${reasonsIn(runs)[reason]}.`;
}

export function countLeftOut(pairings: readonly Pairing<Indexed>[], runs: Runs): Record<LeftOutReason, number> {
  const countOf = (reason: string): number => pairings.filter((each) => each.reason === reason).length;
  const counts = Object.keys(reasonsIn(runs)).map((reason) => [reason, countOf(reason)]);
  return Object.fromEntries(counts);
}

export function leftOutCaveats(pairings: readonly Pairing<Indexed>[], runs: Runs): string[] {
  const counts = countLeftOut(pairings, runs);
  const lines = Object.entries(reasonsIn(runs)).flatMap(([reason, why]) => {
    const { first, second } = pairings.find((each) => each.reason === reason) ?? {};
    const example = first ?? second;
    if (!example) return [];
    return `Left out ${counts[reason as LeftOutReason]} record(s), such as ${example.id ?? example.where}: ${why}.`;
  });
  const needsAdvice = counts.summaryDiffers + counts.sourceDiffers > 0 || pairings.every(({ reason }) => reason);
  return needsAdvice ? [...lines, forcingAdvice(runs)] : lines;
}

function forcingAdvice({ first, second }: Runs): string {
  const quoted = (word: string): string => (/^[\w./@:+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  const [input, model, lm] = [join(first.folder, "results.jsonl"), modelName(second), modelName(second, "lm")].map(
    quoted,
  );
  const command = ["sumscope explain", input, option("model", model), option("lm", lm), option("out", "NEW_RUN")];
  return (
    "To force the same summaries through both models, explain the first run's results with the second run's " +
    forCaller({
      library: `model and options, but without ${option("generate")}.`,
      cli: `flags, but without ${option("generate")}: ${command.join(" ")}`,
    })
  );
}

/** Whatever but the checkpoints may explain a change. */
export function caveatsOn(
  runs: Runs,
  indexes: Both<RunIndex>,
  pairs: Pairing<Indexed>[],
  table: ChangeTable,
): string[] {
  const ofRuns = SIDES.flatMap((side) => {
    const [{ folder, manifest }, { records }] = [runs[side], indexes[side].failed];
    return [
      !manifest.finished && `${folder} is not finished. Repeat its command to complete it.`,
      records > 0 && `${records} record(s) failed in ${folder}. See its errors.jsonl.`,
      ...(manifest.notes ?? []),
    ];
  });
  return [...new Set(ofRuns), ...settingCaveats(runs), ...textCaveats(pairs, runs, table)].filter(
    (caveat) => caveat !== false,
  );
}

export function settingCaveats(runs: Runs): (string | false)[] {
  const differ = (valueIn: (run: ExplainedRun) => unknown): boolean => valueIn(runs.first) !== valueIn(runs.second);
  const listed = (valueIn: (run: ExplainedRun) => string): string =>
    SIDES.map((side) => valueIn(runs[side])).join(" and ");
  const modelsDiffer = (role: string): boolean => differ(({ manifest }) => manifest.models?.[role]?.revision);
  const precisionOf = ({ manifest }: ExplainedRun): string => manifest.models?.summarizer?.precision ?? "float32";
  const languagesOf = ({ settings: { sourceLanguage, summaryLanguage } }: ExplainedRun): string =>
    `${sourceLanguage ?? "the default"} to ${summaryLanguage ?? "the default"}`;
  return [
    !modelsDiffer("summarizer") && "Both runs have the same summarizer weights, so no change is due to the checkpoint.",
    differ(({ settings }) => settings.preset) &&
      `The presets differ (${listed(({ settings }) => settings.preset)}), which alone changes many modes. ` +
        `Give both runs the same ${option("preset")}.`,
    modelsDiffer("lm") &&
      `The language models differ (${listed((run) => modelName(run, "lm"))}), so a change of mode may be theirs. ` +
        `Give both runs the same ${option("lm")}, if one fits both vocabularies.`,
    modelsDiffer("other") &&
      `The third models differ (${listed((run) => modelName(run, "other"))}), so a change of mode may be theirs. ` +
        `Give both runs the same ${option("otherModel")}.`,
    differ(precisionOf) &&
      `The precisions differ (${listed(precisionOf)}), which alone changes a few modes. ` +
        `Give both runs the same ${option("precision")}.`,
    differ(({ settings }) => settings.prompt) &&
      `The prompts differ (${listed(({ settings }) => JSON.stringify(settings.prompt))}), so a change may be the ` +
        `prompt's. Give both runs the same ${option("prompt")}, unless each model needs its own.`,
    differ(languagesOf) &&
      `The language codes differ (${listed(languagesOf)}), so a change may be theirs. Give both runs the same ` +
        `${option("sourceLanguage")} and ${option("summaryLanguage")}, if both models take them.`,
  ];
}

export function textCaveats(pairings: readonly Pairing<Indexed>[], runs: Runs, table: ChangeTable): (string | false)[] {
  const uneven = pairings.filter((pair) => !pair.reason && pair.first.sourceRead !== pair.second.sourceRead).length;
  const limits = SIDES.map((side) => runs[side].settings.maxSourceTokens).join(" and ");
  const unlike = table.words - table.sameFirstToken.words;
  return [
    uneven > 0 &&
      `For ${uneven} of ${table.summaries} summaries one model read more of the source than the other (their limits ` +
        `are ${limits} tokens). Set ${option("maxSourceTokens")}, or shorten the sources to fit both.`,
    unlike > 0 &&
      `${unlike} of ${table.words} words start with different tokens in the two runs, so their modes judge different ` +
        "predictions. The share of changes is also given without them.",
  ];
}
