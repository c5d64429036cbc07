import { SumscopeError, UsageError } from "../../errors.ts";
import { type Observer, startTask, type Warn, warnerOf } from "../../observer.ts";
import { evaluateHeldOut, SYSTEM_FOLDS } from "../../quality/predictors/held-out.ts";
import { PREDICTOR_FORMAT, PREDICTOR_VERSION, type Predictor, type Range } from "../../quality/predictors/predictor.ts";
import { train } from "../../quality/predictors/train.ts";
import { type RougeSettings, rougeSettings } from "../../quality/rouge/settings.ts";
import type { InputRecord } from "../../records/record.ts";
import { warnOfJudgementsInDoubt } from "../../records/replaced-summary.ts";
import { standardDeviation } from "../../stats/describe.ts";
import type { Cell } from "../../stats/grid.ts";
import { seededRandom } from "../../stats/random.ts";
import { checkOptions } from "../options.ts";
import { type Example, type Measurements, toExamples } from "./examples.ts";
import { OPTIONS, type Plan, type PlanOptions, planFit } from "./plan.ts";

export interface FitOptions extends PlanOptions, Partial<Omit<RougeSettings, "jackknife">>, Observer {
  /** Other records, on which the search chooses its subset and the final weights are fitted. */
  selection?: readonly InputRecord[];
}

export interface Fit {
  predictor: Predictor & Required<Pick<Predictor, "trainedOn" | "heldOut" | "bestSingle" | "ranges">>;
  subsetsTried?: number;
  /** @internal For the report: each summary's score under one split, by a fit that saw neither its system nor its topic. */
  predictions: (Cell & { human: number; predicted: number })[];
}

/** Below this, chance alone gives the best of thousands of subsets a high correlation. */
const ENOUGH_SYSTEMS = 30;
/** Half are held out, and a search halves the rest. */
const LEAST_TOPICS = 4;

/** Fits a predictor of a human score, and measures it on systems and topics that were held out. */
export function fit(records: readonly InputRecord[], options: FitOptions = {}): Fit {
  return fitMeasured(records, options);
}

/** Throws if the options or the records allow no fit. */
export function prepareFit(records: readonly InputRecord[], options: FitOptions, measurements?: Measurements) {
  const { selection, repeats, seed } = checkOptions(OPTIONS, options);
  const warn = warnerOf(options);
  const settings = rougeSettings({ ...options, jackknife: options.allPeers });
  const plan = planFit([...records, ...(selection ?? [])], options);
  if (selection && !plan.recipe.switches) {
    throw new UsageError("Selection data serve only the subset search of robust, nnls and cca. Leave them out.");
  }
  if (plan.readsSource && !measurements) throw new UsageError("These features read the source. Use fitWithSource.");
  if (plan.metrics.length > 0 && !measurements) {
    throw new UsageError(`The records have no scores by ${plan.metrics[0]}. Use fitWithSource, which works them out.`);
  }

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
  warnOfJudgementsInDoubt([...records, ...(options.selection ?? [])], warn);
  checkVariation(summaries, plan, warn);

  const hasRouge2 = summaries.every(({ rouge2 }) => rouge2 !== undefined);
  const rouge2 = hasRouge2 ? new Map(summaries.map((each) => [each, each.rouge2 as number])) : undefined;
  const onProgress = startTask(options, "fitting with systems and topics held out");
  const { predictions: byExample, ...figures } = evaluateHeldOut(recipe, data, rouge2, { repeats, seed, onProgress });
  const predictions = [...byExample].map(([{ system, topic, targets }, predicted]) => ({
    system,
    topic,
    human: targets[0],
    predicted,
  }));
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
    ...(measurements?.metrics && { metrics: measurements.metrics }),
    ranges: {
      target: rangeOf(summaries.map(({ targets }) => targets[0])),
      features: Object.fromEntries(
        subset.map((i) => [recipe.features[i], rangeOf(summaries.map(({ features }) => features[i]))]),
      ),
    },
    trainedOn,
    ...figures,
  } as const;
  return { predictor, subsetsTried, predictions };
}

function rangeOf(values: number[]): Range {
  return { min: values.reduce((a, b) => Math.min(a, b)), max: values.reduce((a, b) => Math.max(a, b)) };
}

function count(cells: readonly Cell[], field: keyof Cell): number {
  return new Set(cells.map((cell) => cell[field])).size;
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
