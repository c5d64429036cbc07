// Turns the options of `fit` into a method, its targets and its features, or says why they do not go together.
import { option, UsageError } from "../../errors.ts";
import { checkChoice } from "../../quality/choices.ts";
import { CONTENT_FEATURES, nouveauFeature, TEXT_FEATURES } from "../../quality/features.ts";
import { LINGUISTIC_FEATURES } from "../../quality/linguistic.ts";
import {
  LIKELIHOOD_FEATURES,
  LM_FEATURES,
  MEASURED_FEATURES,
  MODEL_FEATURES,
  SOURCE_FEATURES,
} from "../../quality/measured-features.ts";
import { METHOD_NAMES, METHODS, type MethodName } from "../../quality/predictors/methods.ts";
import { submittedRun } from "../../quality/predictors/submitted-runs.ts";
import type { Recipe } from "../../quality/predictors/train.ts";
import { numericFields, spelledAs } from "../../records/fields.ts";
import type { InputRecord } from "../../records/record.ts";
import { METRICS } from "../measure/metrics/table.ts";
import { chooseHumanScores } from "../run/all-records.ts";

export const SUMMARY_KINDS = ["initial", "update"] as const;

export type SummaryKind = (typeof SUMMARY_KINDS)[number];

export interface PlanOptions {
  /** Default "summary-ridge". */
  method?: MethodName;
  /** The human score to predict, if the records have several. Canonical correlation takes more after it. */
  targets?: string[];
  /**
   * Sumscope's features, the groups "content", "linguistic" and "all" (those two, the default), or paths to numeric
   * fields. `fitWithSource` adds the groups "source", "likelihood" and "model", and works out a metric such as "bleu"
   * if the records lack it.
   */
  features?: string[];
  /** One of CLASSY's submitted runs, "14", "19", "23" or "26", which fixes the method and the features. */
  run?: string;
  /** Whether "robust", "nnls" and "cca" try every subset of the features. Default true. */
  search?: boolean;
  /** Which records to fit: those with `priorReferences` are update summaries. Needed if there are both kinds. */
  summaries?: SummaryKind;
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
  const kind = chooseKind(records, options.summaries);
  const run = options.run === undefined ? undefined : submittedRun(options.run);
  if (run && (options.method || options.features)) {
    throw new UsageError(
      `Run ${options.run} has its own method and features. Leave out ${option("method")} and ${option("features")}.`,
    );
  }
  const method = run ? run.method : checkChoice("method", options.method ?? "summary-ridge", METHOD_NAMES);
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
  if (kinds.includes(checkChoice("kind of summary", asked, SUMMARY_KINDS))) return asked;
  throw new UsageError(`There are no ${asked} summaries. A record is an update if it has "priorReferences".`);
}

function chooseTargets(records: readonly InputRecord[], method: MethodName, asked?: string[]): string[] {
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

function chooseFeatures(records: readonly InputRecord[], asked: string[], lm?: string): string[] {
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
  const known = [
    ...TEXT_FEATURES,
    ...fields,
    ...humanFields,
    ...MEASURED_FEATURES,
    ...[...METRIC_PATHS.values()].flat(),
  ];
  const names = [...new Set(asked.flatMap((name) => groups.get(name) ?? spelledAs(name, known)))];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined && names.length > 0) return names;
  throw new UsageError(
    `There is no feature or numeric field named "${unknown ?? ""}". ` +
      `Choose from: ${[...groups.keys(), ...TEXT_FEATURES, ...fields, ...MEASURED_FEATURES].join(", ")}.`,
  );
}
