// The assertions as promptfoo calls them: `{ type: "javascript", value: "package:sumscope/assert:promptfooSupport" }`.
import { isDeepStrictEqual } from "node:util";
import { SumscopeError } from "../errors.ts";
import { readRecords } from "../records/read.ts";
import { type InputRecord, isObject, isTextList } from "../records/record.ts";
import { judgeCoverage, judgeSupport, type Verdict } from "./assertions.ts";

/** The parts of promptfoo's context that are read. */
export interface PromptfooContext {
  /** Read as a record's columns are. */
  vars?: Record<string, unknown>;
  /** The assertion's options, and `fields` to name the variables, as in `{ source: "transcript" }`. */
  config?: Record<string, unknown>;
  test?: { assert?: readonly unknown[] };
}

export interface PromptfooResult {
  pass: boolean;
  score: number;
  reason: string;
}

/** The column under which the output stands among the variables. */
const OUTPUT = "(output)";

/** Passes if the variable `source` supports the output. The score is 1 less the risk. */
export async function promptfooSupport(output: unknown, context: PromptfooContext = {}): Promise<PromptfooResult> {
  const { fields, ...options } = context.config ?? {};
  const threshold = thresholdOf("promptfooSupport", context);
  const limit = threshold !== undefined && { maxRisk: Number((1 - threshold).toFixed(6)) };
  return graded(await judgeSupport(await recordOf(output, context, fields), { ...limit, ...options }), threshold);
}

/** Passes if the output holds the facts of the variable `keyFacts`, `reference` or `source`. The score is the coverage. */
export async function promptfooCoverage(output: unknown, context: PromptfooContext = {}): Promise<PromptfooResult> {
  const { fields, ...options } = context.config ?? {};
  const threshold = thresholdOf("promptfooCoverage", context);
  const record = await recordOf(output, context, fields);
  return graded(await judgeCoverage(record, { minCoverage: threshold, ...options }), threshold);
}

function graded({ pass, score, reason }: Verdict<unknown>, threshold = 0): PromptfooResult {
  const isLow = pass && score < threshold - 1e-9;
  return {
    pass: pass && !isLow,
    score,
    reason: isLow ? `The score is below the threshold of ${threshold}. ${reason}` : reason,
  };
}

async function recordOf(output: unknown, { vars }: PromptfooContext, fields: unknown): Promise<InputRecord> {
  if (typeof output !== "string" && !isTextList(output)) {
    throw new SumscopeError("The output is no text. Pick the summary out of it with the assertion's `transform`.");
  }
  const named = { ...(fields as Record<string, string>), summary: OUTPUT };
  for await (const { record, error } of readRecords([{ ...vars, [OUTPUT]: output }], { fields: named })) {
    if (error) throw error;
    return record;
  }
  throw new SumscopeError("The test's variables could not be read.");
}

/** promptfoo neither passes an assertion's `threshold` on nor applies it to a result that has a reason, so it is looked up. */
function thresholdOf(name: string, { test, config }: PromptfooContext): number | undefined {
  const flattened = (assertions: unknown): Record<string, unknown>[] =>
    Array.isArray(assertions) ? assertions.filter(isObject).flatMap((each) => [each, ...flattened(each.assert)]) : [];
  const thresholds = flattened(test?.assert)
    .filter((each) => String(each.value).endsWith(`:${name}`) && isDeepStrictEqual(each.config ?? {}, config ?? {}))
    .flatMap(({ threshold }) => (threshold === undefined ? [] : Number(threshold)));
  return thresholds.length > 0 ? Math.max(...thresholds) : undefined;
}
