// The paper's table, with intervals from resampling documents.
import { type BootstrapOptions, bootstrapInterval } from "../../stats/bootstrap.ts";
import { mean, sum } from "../../stats/describe.ts";
import { type Estimate, estimate } from "../../stats/estimate.ts";
import { isTooFew } from "../../stats/paired-test.ts";
import { SETTINGS, type Setting, type SettingName } from "./settings.ts";
import { cellOf } from "./trials.ts";

/** What `faithfulness` returns, and saves in the run folder as faithfulness.json. */
export interface Faithfulness extends Required<BootstrapOptions> {
  formatVersion: 1;
  signature: string;
  documents: number;
  decisions: number;
  settings: SettingTable[];
  /** For the run's own methods. Imported ones have none. */
  costs: Cost[];
}

export interface SettingTable {
  setting: SettingName;
  better: Setting["better"];
  budgets: readonly number[];
  methods: {
    method: string;
    /** The mean of -ln p over the decisions, at each budget. */
    losses: Estimate[];
    /** The mean loss at the budgets above 0, less that at 0. */
    change: Estimate;
  }[];
  /** For each pair of methods, the difference in `change` on the same decisions. Positive favours the first. Too few documents give no interval. */
  differences: { methods: [string, string]; advantage: Estimate }[];
}

/** What attributing a document took, on average, counted from the operations in the model's matrix products. */
export interface Cost {
  method: string;
  /** In forward passes over the document and its summary. */
  passes: number;
  gigaflops: number;
  /** An estimate for the machine that ran `faithfulness`. */
  seconds: number;
}

export interface DocumentLosses {
  decisions: number;
  /** By cell, summed over the decisions. */
  totals: Map<string, number>;
}

type Measure = (document: DocumentLosses) => number;

export function tabulate(
  documents: readonly DocumentLosses[],
  setting: SettingName,
  methods: readonly string[],
  options: BootstrapOptions,
): SettingTable {
  const { better, budgets } = SETTINGS[setting];
  const loss =
    (method: string, budget: number): Measure =>
    ({ totals }) =>
      totals.get(cellOf(setting, method, budget)) ?? Number.NaN;
  const change =
    (method: string): Measure =>
    (document) =>
      mean(budgets.slice(1).map((budget) => loss(method, budget)(document))) - loss(method, 0)(document);
  const advantage =
    (first: string, second: string): Measure =>
    (document) =>
      (better === "higher" ? 1 : -1) * (change(first)(document) - change(second)(document));

  /** Decisions count equally, and are drawn in whole documents. */
  function perDecision(measure: Measure, hasInterval = documents.length > 1): Estimate {
    const units = documents.map((document) => ({ total: measure(document), count: document.decisions }));
    const ratio = (sample: typeof units): number =>
      sum(sample.map(({ total }) => total)) / sum(sample.map(({ count }) => count));
    if (!hasInterval) return { value: ratio(units), low: null, high: null };
    return estimate(ratio(units), bootstrapInterval(units, ratio, options));
  }

  return {
    setting,
    better,
    budgets,
    methods: methods.map((method) => ({
      method,
      losses: budgets.map((budget) => perDecision(loss(method, budget))),
      change: perDecision(change(method)),
    })),
    differences: methods.flatMap((first, i) =>
      methods.slice(0, i).map((second) => ({
        methods: [first, second] as [string, string],
        advantage: perDecision(advantage(first, second), !isTooFew(documents.length, options.confidence ?? 0.95)),
      })),
    ),
  };
}
