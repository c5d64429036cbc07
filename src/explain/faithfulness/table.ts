// The paper's table, with intervals from resampling documents.
import type { BootstrapOptions } from "../../stats/bootstrap.ts";
import { mean } from "../../stats/describe.ts";
import { type Estimate, type Ratio, ratioEstimate } from "../../stats/estimate.ts";
import { isTooFew } from "../../stats/paired-test.ts";
import { cellOf, SETTINGS, type Setting, type SettingName } from "./settings.ts";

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

export function tabulate(
  documents: readonly DocumentLosses[],
  setting: SettingName,
  methods: readonly string[],
  options: BootstrapOptions,
): SettingTable {
  const { better, budgets } = SETTINGS[setting];
  const loss = ({ totals }: DocumentLosses, method: string, budget: number): number =>
    totals.get(cellOf(setting, method, budget)) ?? Number.NaN;
  const change = (document: DocumentLosses, method: string): number =>
    mean(budgets.slice(1).map((budget) => loss(document, method, budget))) - loss(document, method, 0);
  const sign = better === "higher" ? 1 : -1;
  const isTestable = !isTooFew(documents.length, options.confidence ?? 0.95);

  /** Decisions count equally, and are drawn in whole documents. */
  function perDecision(measure: (document: DocumentLosses) => number, hasInterval = documents.length > 1): Estimate {
    const ratios = documents.map((document): Ratio => [measure(document), document.decisions]);
    return { ...ratioEstimate(ratios, options), ...(!hasInterval && { low: null, high: null }) };
  }

  return {
    setting,
    better,
    budgets,
    methods: methods.map((method) => ({
      method,
      losses: budgets.map((budget) => perDecision((each) => loss(each, method, budget))),
      change: perDecision((each) => change(each, method)),
    })),
    differences: methods.flatMap((first, i) =>
      methods.slice(0, i).map((second) => ({
        methods: [first, second] as [string, string],
        advantage: perDecision((each) => sign * (change(each, first) - change(each, second)), isTestable),
      })),
    ),
  };
}
