// Turns the options of `fit` into a method, its targets and its features, or says why they do not go together.

import { option, UsageError } from "../../errors.ts";
import { LIKELIHOOD_FEATURES, LM_FEATURES, MEASURED_FEATURES, MODEL_FEATURES } from "../../grounding/model-features.ts";
import { SOURCE_FEATURES } from "../../grounding/source-features.ts";
import { CONTENT_FEATURES, nouveauFeature, TEXT_FEATURES } from "../../quality/features.ts";
import { LINGUISTIC_FEATURES } from "../../quality/linguistic.ts";
import { METHOD_NAMES, METHODS, type MethodName, SUBMITTED_RUNS } from "../../quality/predictors/methods.ts";
import type { Recipe } from "../../quality/predictors/train.ts";
import { chooseHumanScores } from "../../records/all-records.ts";
import { numericFields, spelledAs } from "../../records/fields.ts";
import type { InputRecord } from "../../records/record.ts";
import { METRICS } from "../measure/metrics/table.ts";
import { checkOptions, choice, type Given, list, toggle, whole } from "../options.ts";

const SUMMARY_KINDS = ["initial", "update"] as const;

export type SummaryKind = (typeof SUMMARY_KINDS)[number];

export const OPTIONS = {
  targets: { ...list("the human score to predict; cca takes others after it"), flag: "--target" },
  method: choice("how to fit, by default summary-ridge", METHOD_NAMES),
  features: list(
    "all (the default), content, linguistic, source, likelihood, model, single features, metrics of score, or numeric fields",
  ),
  run: choice("the method and features of one of CLASSY's TAC 2010 runs", Object.keys(SUBMITTED_RUNS)),
  search: { ...toggle("give robust, nnls or cca all the features, not the best subset"), default: true },
  summaries: choice("which to fit, if only some records have priorReferences", SUMMARY_KINDS),
  allPeers: toggle("keep the human summarizers, and jackknife (default: NO MODELS)"),
  repeats: { ...whole("random splits for the held-out result", 1), default: 5 },
  seed: { ...whole("of the splits and intervals", 0), default: 0 },
};

export interface PlanOptions extends Given<typeof OPTIONS> {
  /** @internal Whether the group "model" has the features of a language model. */
  lm?: string;
}

export interface Plan {
  method: MethodName;
  targets: string[];
  kind: SummaryKind;
  recipe: Recipe;
  readsSource: boolean;
  /** The metrics of `score` that the features need and the records lack. */
  metrics: string[];
}

const GROUPS = new Map<string, readonly string[]>([
  ["content", CONTENT_FEATURES],
  ["linguistic", LINGUISTIC_FEATURES],
  ["all", [...CONTENT_FEATURES, ...LINGUISTIC_FEATURES]],
]);
/** For each metric of `score`, the paths of its numbers in a record. */
const METRIC_PATHS = new Map(
  [...METRICS].map(([name, { parts = ["value"] }]) => [name, parts.map((part) => `scores.${name}.${part}`)]),
);
/** Each one more doubles the time, and this many take hours. */
const MOST_SWITCHES = 20;

export const kindOf = (record: InputRecord): SummaryKind => (record.priorReferences?.length ? "update" : "initial");

export function planFit(records: readonly InputRecord[], options: PlanOptions): Plan {
  checkOptions(OPTIONS, options);
  const kind = chooseKind(records, options.summaries);
  const run = options.run === undefined ? undefined : SUBMITTED_RUNS[options.run];
  if (run && (options.method || options.features)) {
    throw new UsageError(
      `Run ${options.run} has its own method and features. Leave out ${option("method")} and ${option("features")}.`,
    );
  }
  const method = run ? run.method : (options.method ?? "summary-ridge");
  const available = chooseHumanScores(records);
  const runTargets = run?.targets.every((name) => available.includes(name)) ? run.targets : undefined;
  const targets = chooseTargets(records, method, options.targets ?? runTargets);

  const names = chooseFeatures(records, run ? run[kind].split(" ") : (options.features ?? ["all"]), options.lm);
  // For update summaries, each ROUGE comes with the same ROUGE against the earlier references.
  const groups = names.map((name) => {
    const partner = nouveauFeature(name);
    return kind === "update" && CONTENT_FEATURES.includes(name) && !names.includes(partner) ? [name, partner] : [name];
  });
  const features = groups.flat();
  const leak = targets.find((target) => features.includes(`human.${target}`));
  if (leak) throw new UsageError(`human.${leak} is a target, so it cannot be a feature too.`);

  const searches = METHODS[method].published && !run && options.search !== false;
  if (searches && groups.length > MOST_SWITCHES) {
    throw new UsageError(
      `A search takes at most ${MOST_SWITCHES} features. Name fewer, or add ${option("search", false)}.`,
    );
  }
  const switches = searches ? groups.map((group) => group.map((name) => features.indexOf(name))) : undefined;
  const fields = numericFields(records);
  const readsSource = features.some((name) => MEASURED_FEATURES.includes(name) && !fields.includes(name));
  const isLacking = (path: string): boolean => features.includes(path) && !fields.includes(path);
  const metrics = [...METRIC_PATHS].filter(([, paths]) => paths.some(isLacking)).map(([name]) => name);
  return { method, targets, kind, readsSource, metrics, recipe: { method: METHODS[method], features, switches } };
}

function chooseKind(records: readonly InputRecord[], asked?: SummaryKind): SummaryKind {
  const kinds = [...new Set(records.map(kindOf))];
  if (asked === undefined) {
    if (kinds.length < 2) return kinds[0] ?? "initial";
    throw new UsageError(
      'Only some records have "priorReferences", and the two kinds are fitted apart. ' +
        `Add ${option("summaries", "initial")} or ${option("summaries", "update")}.`,
    );
  }
  if (kinds.includes(asked)) return asked;
  throw new UsageError(`There are no ${asked} summaries. A record is an update if it has "priorReferences".`);
}

function chooseTargets(records: readonly InputRecord[], method: MethodName, asked?: readonly string[]): string[] {
  const targets = chooseHumanScores(records, asked);
  if (targets.length > 1 && !asked?.length) {
    throw new UsageError(
      `Say which human score to predict, with ${option("targets")}. The records have: ${targets.join(", ")}.`,
    );
  }
  if (targets.length > 1 && method !== "cca") {
    throw new UsageError(
      `The method ${method} predicts one human score. Name one target, or use ${option("method", "cca")}.`,
    );
  }
  return targets;
}

function chooseFeatures(records: readonly InputRecord[], asked: readonly string[], lm?: string): string[] {
  const fields = numericFields(records);
  const measured = {
    source: SOURCE_FEATURES,
    likelihood: LIKELIHOOD_FEATURES,
    model: [...MODEL_FEATURES, ...(lm === undefined ? [] : LM_FEATURES)],
    ...Object.fromEntries(METRIC_PATHS),
  };
  // A number of the user's own keeps its name.
  const groups = new Map([
    ...GROUPS,
    ...Object.entries(measured).filter(([name]) => !fields.includes(spelledAs(name, fields))),
  ]);
  const humanFields = chooseHumanScores(records).map((name) => `human.${name}`);
  const ofMetrics = [...METRIC_PATHS.values()].flat();
  const known = [...TEXT_FEATURES, ...fields, ...humanFields, ...MEASURED_FEATURES, ...ofMetrics];
  const names = [...new Set(asked.flatMap((name) => groups.get(name) ?? spelledAs(name, known)))];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined && names.length > 0) return names;
  throw new UsageError(
    `There is no feature or numeric field named "${unknown ?? ""}". ` +
      `Choose from: ${[...groups.keys(), ...TEXT_FEATURES, ...fields, ...MEASURED_FEATURES].join(", ")}.`,
  );
}
