// What a page holds. The page shows a view for each field that is present.
import type { AlignmentEvaluation } from "../align/alignment.ts";
import type { TrainingHistory } from "../align/history.ts";
import type { ChangeTable, ComparedSummary, Comparison } from "../explain/comparison/comparison.ts";
import type { Faithfulness } from "../explain/faithfulness/table.ts";
import type { Traced } from "../explain/tracing/traced.ts";
import type { Predictor } from "../quality/predictors/predictor.ts";
import type { CorpusReport } from "../quality/verdict.ts";
import type { Estimate } from "../stats/estimate.ts";
import type { DocumentOutline, Packed } from "./documents.ts";
import type { Named } from "./origin.ts";
import type { ReviewedRun } from "./reviews.ts";
import type { SummaryList } from "./summaries.ts";
import type { Setup } from "./workbench-api.ts";

export interface PageData {
  run: RunFacts;

  documents?: DocumentOutline[];
  faithfulness?: Faithfulness;
  traced?: TracedExcerpt;
  comparison?: ComparisonExcerpt;
  reviewed?: ReviewedRun;

  pairs?: PairOutline[];
  alignmentEvaluation?: AlignmentEvaluation;
  training?: TrainingHistory;
  summaries?: SummaryList;
  systems?: SystemTable;
  judged?: Judged;
  rankings?: RankingRow[];
  predictor?: Predictor;
  workbench?: Setup;
}

export interface RunFacts {
  title: string;
  command: string;
  signature?: string;
  settings: object;
  models?: Record<string, { name: string; revision: string }>;
  notes?: string[];
  /** What every view must say, such as that the run is unfinished. */
  cautions?: string[];
  /** Present if the page holds only some of the results: a random sample, unless `chosenAs` says otherwise. */
  sample?: { shown: number; total: number; chosenAs?: string };
  failures?: { first: { where: string; id?: string | number; error: string }[]; total: number };
}

/** The first of the phrases and of the memorised references, and how many there are in all. */
export type TracedExcerpt = Traced & { totals: { phrases: number; memorised: number } };

/** The figures cover the whole run, even if the summaries are a sample. */
export interface ComparisonExcerpt {
  figures: ChangeTable & Pick<Comparison, "runs" | "confidence" | "caveats">;
  summaries: ComparedOutline[];
}

export interface ComparedOutline extends Named, Pick<ComparedSummary, "source" | "summary" | "sourceRead" | "words"> {}

/** It has what the page shows of its `Alignment` packed. */
export interface PairOutline extends Named, Packed {
  source: string;
  summary: string;
}

/** `statistic` is what the run ranked its systems by, if not F1. */
export type SystemTable = CorpusReport & { statistic?: string };

/** A summary or a system. Its figures and its human scores are listed in the order of their names. */
export interface JudgedPoint {
  label: string;
  figures: (number | null)[];
  human: (number | null)[];
}

/** Figures beside the human scores of the same summaries. */
export interface Judged {
  figures: string[];
  human: string[];
  summaries: JudgedPoint[];
  /** Means over the whole run, sampled or not. */
  systems: JudgedPoint[];
}

/** One result of `correlate`. */
export interface RankingRow extends Estimate {
  human: string;
  level: string;
  coefficient: string;
  size: number;
  baseline: string;
  metric: string;
  p: number | null;
}
