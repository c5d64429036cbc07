import { forCaller, option, SumscopeError, UsageError } from "../../errors.ts";
import { type Observer, startTask, type Warn, warnerOf } from "../../observer.ts";
import { signOf } from "../../quality/verdict.ts";
import { cellsOf, chooseHumanScores, mapRecords } from "../../records/all-records.ts";
import { humanScore, numberReader, numericFields, spelledAs, valueAt } from "../../records/fields.ts";
import { type InputRecord, labelOf } from "../../records/record.ts";
import { warnOfJudgementsInDoubt } from "../../records/replaced-summary.ts";
import { COEFFICIENTS, type Coefficient } from "../../stats/coefficients.ts";
import { type Estimate, estimate, orNull } from "../../stats/estimate.ts";
import { type Agreement, type Cell, correlation, LEVELS, type Level, sampleSize, toGrid } from "../../stats/grid.ts";
import {
  bootstrapCorrelation,
  fisherInterval,
  permutationTest,
  RESAMPLED_UNITS,
  williamsTest,
} from "../../stats/inference.ts";
import { RESAMPLING } from "../common-options.ts";
import { type Checked, checkOptions, choice, choices, type Given, group, list, text } from "../options.ts";

export const OPTIONS = {
  metrics: list('numeric fields, each by its path or a part of it, such as "rouge2" (default: all)'),
  human: list("human scores (default: all)"),
  levels: {
    ...choices("any of", "level", Object.keys(LEVELS) as Level[]),
    flag: "--level",
    default: ["system"] as readonly Level[],
  },
  coefficients: {
    ...choices("any of", "coefficient", Object.keys(COEFFICIENTS) as Coefficient[]),
    flag: "--coefficient",
    default: ["pearson"] as readonly Coefficient[],
  },
  baseline: text("the metric to test the others against (default: the best of each ranking)", "<field>"),
  ...group("Intervals and tests", {
    interval: { ...choice("of the error bars", ["fisher", "bootstrap"]), default: "fisher" as const },
    test: {
      ...choice("of each metric against the baseline", ["williams", "permutation"]),
      default: "williams" as const,
    },
    resample: { ...choice("what is drawn or swapped", RESAMPLED_UNITS), default: "both" as const },
    ...RESAMPLING,
    resamples: { ...RESAMPLING.resamples, default: 9999 },
  }),
};

export interface CorrelateOptions extends Given<typeof OPTIONS>, Observer {}

export interface RankedMetric extends Estimate {
  metric: string;
  /** Two-sided, against the baseline. Null for the baseline itself, and where there are too few points. */
  p: number | null;
}

/** Every metric's agreement with one human score, best first. */
export interface Ranking extends Agreement {
  human: string;
  /** The points in one correlation: systems, or at the global level summaries. */
  size: number;
  baseline: string;
  metrics: RankedMetric[];
}

interface Row extends Cell {
  record: InputRecord;
  values: (number | undefined)[];
}

type Settings = Checked<typeof OPTIONS>;

/** Ranks metrics by their agreement with human scores: one ranking for each human score, level and coefficient. */
export function correlate(records: readonly InputRecord[], options: CorrelateOptions = {}): Ranking[] {
  const [warn, progress] = [warnerOf(options), startTask(options, "resampling")];
  const settings = checkOptions(OPTIONS, options);
  if (settings.levels.length === 0 || settings.coefficients.length === 0)
    throw new UsageError("Name a level and a coefficient.");
  const humans = chooseHumanScores(records, options.human);
  warnOfJudgementsInDoubt(records, warn);
  const { metrics, baseline } = chooseMetrics(records, options);
  const cells = locate(records, settings);
  const numberAt = numberReader(records);
  const values = mapRecords(records, (record) => metrics.map((metric) => numberAt(record, metric)));
  const rows = records.map((record, i): Row => ({ ...cells[i], record, values: values[i] }));

  const agreements = settings.levels.flatMap((level) =>
    settings.coefficients.map((coefficient) => ({ level, coefficient })),
  );
  let done = 0;
  const afterMetric = (): void => progress(++done / (humans.length * agreements.length * metrics.length));

  return humans.flatMap((human) => {
    // All metrics are judged on the same summaries, or their ranks would not be comparable.
    const complete = rows.filter(
      (row) => humanScore(row.record, human) !== undefined && !row.values.includes(undefined),
    );
    if (complete.length < rows.length) {
      const sparse = metrics.filter((_, i) => rows.some((row) => row.values[i] === undefined));
      const fields = [`human.${human}`, ...sparse].join(" or ");
      const lack = `${rows.length - complete.length} of ${rows.length} records lack ${fields}`;
      if (complete.length === 0)
        throw new SumscopeError(`${lack}. Choose fewer fields with ${option("metrics")} and ${option("human")}.`);
      warn(`${lack}, and are left out.`);
    }
    return agreements.map((agreement) => {
      const ranking = rank(complete, { human, metrics, baseline, agreement }, settings, afterMetric);
      const constant = ranking.metrics.filter(({ value }) => value === null).map(({ metric }) => metric);
      if (constant.length > 0) {
        warn(`No ${agreement.level}-level correlation of ${constant.join(", ")} with ${human}: one side is constant.`);
      }
      return ranking;
    });
  });
}

interface Question {
  human: string;
  metrics: string[];
  baseline?: string;
  agreement: Agreement;
}

function rank(rows: Row[], question: Question, settings: Settings, afterMetric: () => void): Ranking {
  const { human, metrics, agreement } = question;
  const humanGrid = toGrid(rows, ({ record }) => humanScore(record, human) as number);
  const size = sampleSize(humanGrid, agreement.level);
  if (size < 3) {
    throw new SumscopeError(
      `A ${agreement.level}-level correlation with "${human}" would rest on ${size} point(s), and needs 3. ` +
        (agreement.level === "global"
          ? "Give more records."
          : `Give more systems, or use ${option("levels", ["global"])}.`),
    );
  }
  const ranked = metrics
    .map((metric, i) => {
      const stated = valueAt(rows[0].record, metric.replace(/value$/, "better"));
      const sign = signOf(metric, stated === "lower" || stated === "higher" ? stated : undefined);
      const grid = toGrid(rows, ({ values }) => values[i] as number);
      // A metric that is better low agrees with people by falling, so it is ranked and tested upside down.
      const upright = toGrid(rows, ({ values }) => sign * (values[i] as number));
      const value = correlation(grid, humanGrid, agreement);
      return { metric, grid, upright, value, merit: orNull(sign * value) ?? -2 };
    })
    .sort((a, b) => b.merit - a.merit);
  const baseline = ranked.find(({ metric }) => metric === question.baseline) ?? ranked[0];
  const test = settings.test === "williams" ? williamsTest : permutationTest;

  const results = ranked.map(({ metric, grid, upright, value }) => {
    const interval =
      settings.interval === "fisher"
        ? fisherInterval(grid, humanGrid, agreement, settings.confidence)
        : bootstrapCorrelation(grid, humanGrid, agreement, settings);
    const p = grid === baseline.grid ? null : orNull(test(upright, baseline.upright, humanGrid, agreement, settings));
    afterMetric();
    return { metric, ...estimate(value, interval), p };
  });
  return { human, ...agreement, size, baseline: baseline.metric, metrics: results };
}

function chooseMetrics(
  records: readonly InputRecord[],
  options: CorrelateOptions,
): Pick<Question, "metrics" | "baseline"> {
  const fields = numericFields(records);
  const humanFields = chooseHumanScores(records).map((name) => `human.${name}`);
  const scoring = forCaller({
    library: " with scoreAll.",
    cli: `: sumscope score INPUT ${option("json")} | sumscope correlate`,
  });
  const noMetrics = `The records hold no metric. Add some first${scoring}`;
  function matching(asked: string): string[] {
    const name = spelledAs(asked, [...fields, ...humanFields]);
    if (fields.includes(name) || humanFields.includes(name)) return [name];
    const matches = fields.filter((field) => `.${field}.`.includes(`.${name}.`));
    if (matches.length > 0) return name === "coverage" ? withoutCopying(matches, warnerOf(options)) : matches;
    if (fields.length === 0) throw new SumscopeError(noMetrics);
    throw new UsageError(`No record has a numeric field "${name}". Choose from: ${fields.join(", ")}.`);
  }
  const baselines = options.baseline === undefined ? [] : matching(options.baseline);
  if (baselines.length > 1)
    throw new UsageError(`The baseline must be one metric. Choose from: ${baselines.join(", ")}.`);
  const metrics = [
    ...new Set([...(options.metrics?.length ? options.metrics.flatMap(matching) : fields), ...baselines]),
  ];
  if (metrics.length === 0) throw new SumscopeError(noMetrics);
  return { metrics, baseline: baselines[0] };
}

/** The metric `coverage` is how much of what matters a summary holds. The feature of that name is how much it copies. */
function withoutCopying(fields: string[], warn: Warn): string[] {
  const metrics = fields.filter((field) => !field.endsWith("source.coverage"));
  if (metrics.length > 0) return metrics;
  warn(
    "The records have only the feature source.coverage, the share of a summary that is copied, so that is used. " +
      `For the metric, score them with ${option("metrics", ["coverage"])} first.`,
  );
  return fields;
}

/** A level asks only for the labels that it uses. A table of system means has no topics, for one. */
function locate(records: readonly InputRecord[], { levels, resample }: Settings): Cell[] {
  const hasAll = (field: keyof Cell): boolean => records.every((record) => record[field] !== undefined);
  if (levels.every((level) => level === "global") && !(hasAll("system") && hasAll("topic"))) {
    if (resample !== "topics") return records.map((_, i) => ({ system: String(i), topic: "" }));
    const counts = new Map<string, number>();
    return records.map((record, i) => {
      const topic = record.topic === undefined ? `record ${i}` : `topic ${labelOf(record, "topic")}`;
      counts.set(topic, (counts.get(topic) ?? 0) + 1);
      return { system: String(counts.get(topic)), topic };
    });
  }
  const usesTopics = levels.includes("summary") || records.some(({ topic }) => topic !== undefined);
  return cellsOf(records, (record) => ({
    system: labelOf(record, "system"),
    topic: usesTopics ? labelOf(record, "topic") : "",
  }));
}
