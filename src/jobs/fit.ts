import { SumscopeError, UsageError } from "../errors.ts";
import { type Observer, startTask, type Warn, warnerOf } from "../observer.ts";
import { createFeaturizer, type Features, TEXT_FEATURES } from "../quality/features.ts";
import { evaluateHeldOut, type HeldOut, SYSTEM_FOLDS } from "../quality/predictors/held-out.ts";
import type { Judged } from "../quality/predictors/methods.ts";
import { PREDICTOR_FORMAT, PREDICTOR_VERSION, type Predictor } from "../quality/predictors/predictor.ts";
import { train } from "../quality/predictors/train.ts";
import { watchForPitfalls } from "../quality/rouge/pitfalls.ts";
import { createRouge, ownReference } from "../quality/rouge/rouge.ts";
import { type RougeSettings, rougeSettings } from "../quality/rouge/settings.ts";
import { findReferences, humanScore, labelOf, numberAt } from "../records/fields.ts";
import type { InputRecord } from "../records/record.ts";
import { groupBy, standardDeviation } from "../stats/describe.ts";
import type { Cell } from "../stats/grid.ts";
import { seededRandom } from "../stats/random.ts";
import { kindOf, type Plan, type PlanOptions, planFit } from "./fit-plan.ts";
import { cellsOf, mapRecords, placeOf } from "./judgments.ts";
import { featureValues } from "./score.ts";

export interface FitOptions extends PlanOptions, Partial<Omit<RougeSettings, "jackknife">>, Observer {
  /** Other records, on which the search chooses its subset and the final weights are fitted. */
  selection?: readonly InputRecord[];
  /** TAC's ALL PEERS: keep the human summarizers, and jackknife. By default they are left out (NO MODELS). */
  allPeers?: boolean;
  /** How many random splits the held-out result averages. Default 5. */
  repeats?: number;
  seed?: number;
}

export interface Fit {
  predictor: Predictor & Required<Pick<Predictor, "trainedOn" | "heldOut">>;
  subsetsTried?: number;
  /** @internal For the report: each summary's score under one split, by a fit that saw neither its system nor its topic. */
  predictions: (Cell & { human: number; predicted: number })[];
}

interface Example extends Judged {
  rouge2?: number;
}

/** Below this, chance alone gives the best of thousands of subsets a high correlation. */
const ENOUGH_SYSTEMS = 30;
/** Half are held out, and a search halves the rest. */
const LEAST_TOPICS = 4;

/** The features of each record that need its source, and what they were worked out with. */
export interface Measurements extends Pick<Predictor, "model" | "risk"> {
  of(record: InputRecord): Features | undefined;
}

/** Fits a predictor of a human score, and measures it on systems and topics that were held out. */
export function fit(records: readonly InputRecord[], options: FitOptions = {}): Fit {
  return fitMeasured(records, options);
}

/** Throws if the options or the records allow no fit. */
export function prepareFit(records: readonly InputRecord[], options: FitOptions, measurements?: Measurements) {
  const { selection, repeats = 5, seed = 0 } = options;
  const warn = warnerOf(options);
  if (!Number.isInteger(repeats) || repeats < 1) throw new UsageError("The repeats must be a whole number, 1 or more.");
  const settings = rougeSettings({ ...options, jackknife: options.allPeers });
  const plan = planFit([...records, ...(selection ?? [])], options);
  if (selection && !plan.recipe.switches) {
    throw new UsageError("Selection data serve only the subset search of robust, nnls and cca. Leave them out.");
  }
  if (plan.readsSource && !measurements) throw new UsageError("These features read the source. Use fitWithSource.");

  const examplesOf = (some: readonly InputRecord[]): Example[] => toExamples(some, plan, settings, warn, measurements);
  const summaries = examplesOf(selection ?? records);
  const data = { summaries, fitting: selection && examplesOf(records) };
  const trainedOn = {
    systems: count(summaries, "system"),
    topics: count(summaries, "topic"),
    summaries: summaries.length,
  };
  if (trainedOn.systems < SYSTEM_FOLDS || trainedOn.topics < LEAST_TOPICS) {
    throw new SumscopeError(
      `The usable records cover ${trainedOn.systems} system(s) and ${trainedOn.topics} topic(s). ` +
        `Give at least ${SYSTEM_FOLDS} systems and ${LEAST_TOPICS} topics, so that some of each can be held out.`,
    );
  }
  return { plan, settings, data, trainedOn, repeats, seed };
}

export function fitMeasured(records: readonly InputRecord[], options: FitOptions, measurements?: Measurements): Fit {
  const { plan, settings, data, trainedOn, repeats, seed } = prepareFit(records, options, measurements);
  const [{ recipe }, { summaries }, warn] = [plan, data, warnerOf(options)];
  checkVariation(summaries, plan, warn);

  const hasRouge2 = summaries.every(({ rouge2 }) => rouge2 !== undefined);
  const rouge2 = hasRouge2 ? new Map(summaries.map((each) => [each, each.rouge2 as number])) : undefined;
  const onProgress = startTask(options, "fitting with systems and topics held out");
  let predictions: Fit["predictions"] = [];
  const onPredictions = (found: Map<Judged, number>): void => {
    predictions = [...found].map(([{ system, topic, targets }, predicted]) => ({
      system,
      topic,
      human: targets[0],
      predicted,
    }));
  };
  const heldOut: HeldOut = evaluateHeldOut(recipe, data, rouge2, { repeats, seed, onProgress, onPredictions });
  const { intercept, weights, subset, subsetsTried } = train(recipe, data, seededRandom(seed));

  if (!hasRouge2) warn("ROUGE-2 cannot be shown beside the predictor. Give every record a summary and a reference.");
  if (weights.every((weight) => weight === 0)) warn("Every weight is 0, so all summaries get the same prediction.");
  if (trainedOn.systems < ENOUGH_SYSTEMS) {
    warn(
      `There are only ${trainedOn.systems} systems. With fewer than ${ENOUGH_SYSTEMS}, ` +
        `${recipe.switches ? "the subset search overfits badly" : "results over systems are very uncertain"}. ` +
        "Go by the held-out intervals.",
    );
  }
  const predictor = {
    format: PREDICTOR_FORMAT,
    formatVersion: plan.readsSource ? PREDICTOR_VERSION : 1,
    method: plan.method,
    targets: plan.targets,
    settings,
    intercept,
    weights: Object.fromEntries(subset.map((feature) => [recipe.features[feature], weights[feature]])),
    ...(measurements?.model && { model: measurements.model }),
    ...(measurements?.risk && { risk: measurements.risk }),
    trainedOn,
    heldOut,
  } as const;
  return { predictor, subsetsTried, predictions };
}

function count(cells: readonly Cell[], field: keyof Cell): number {
  return new Set(cells.map((cell) => cell[field])).size;
}

function toExamples(
  all: readonly InputRecord[],
  plan: Plan,
  settings: RougeSettings,
  warn: Warn,
  measurements?: Measurements,
): Example[] {
  const ofKind = all.filter((record) => kindOf(record) === plan.kind);
  const records = settings.jackknife ? ofKind : withoutHumanSummarizers(ofKind, warn);
  const cells = cellsOf(records, (record) => ({ system: labelOf(record, "system"), topic: labelOf(record, "topic") }));
  const names = plan.recipe.features;
  const featurize = createFeaturizer(settings);
  const rouge = createRouge(["rouge2"], settings);
  const watch = watchForPitfalls(settings, names.includes("RL"), warn);
  const readsText = names.some((name) => TEXT_FEATURES.includes(name));

  const rows = mapRecords(records, (record) => {
    const { summary } = record;
    const references = findReferences(record);
    const hasTexts = summary !== undefined && references !== undefined;
    if (hasTexts && readsText) watch([summary, ...references], placeOf(record, records));
    return {
      features: featureValues(record, names, featurize, measurements?.of(record)),
      targets: plan.targets.map((name) => humanScore(record, name)),
      rouge2: hasTexts ? rouge(summary, references).rouge2.recall : numberAt(record, "scores.rouge2.recall"),
    };
  });

  const needed = [...names, ...plan.targets.map((name) => `human.${name}`)];
  const gaps = rows.map(({ features, targets }) => needed[[...features, ...targets].indexOf(undefined)]);
  for (const [field, indices] of groupBy(gaps.keys(), (i) => gaps[i])) {
    if (field === undefined) continue;
    const first = placeOf(records[indices[0]], records);
    warn(`${indices.length} record(s) have no "${field}" and are left out. The first is ${first}.`);
  }
  return rows.flatMap((row, i) => (gaps[i] === undefined ? [{ ...cells[i], ...row } as Example] : []));
}

/** A human summarizer is a system whose every summary is one of the references. */
function withoutHumanSummarizers(records: InputRecord[], warn: Warn): InputRecord[] {
  const isReference = (record: InputRecord): boolean =>
    ownReference(record.summary ?? "", findReferences(record) ?? []) >= 0;
  const people = [...groupBy(records, ({ system }) => String(system))]
    .filter(([, own]) => own.every(isReference))
    .map(([system]) => system);
  if (people.length > 0) warn(`The human summarizers ${people.join(", ")} are left out. Add --all-peers to keep them.`);
  return records.filter(({ system }) => !people.includes(String(system)));
}

function checkVariation(summaries: Example[], { recipe, targets }: Plan, warn: Warn): void {
  const observations = recipe.method.observe(summaries);
  const isConstant = (side: "features" | "targets", i: number): boolean =>
    standardDeviation(observations.map((observation) => observation[side][i])) === 0;
  if (isConstant("targets", 0)) {
    throw new SumscopeError(`The human score "${targets[0]}" does not vary between systems. Choose another target.`);
  }
  const constant = recipe.features.filter((_, i) => isConstant("features", i));
  if (constant.length === recipe.features.length) {
    throw new SumscopeError(`No feature varies between systems (${constant.join(", ")}). Choose other features.`);
  }
  if (constant.length > 0)
    warn(`These features do not vary between systems, and get no weight: ${constant.join(", ")}.`);
}
