// Checks for a test suite. Each gives a verdict, which a test runner gets as an error and promptfoo as a result.

import { AssertionError } from "node:assert";
import { DRAFTING, JUDGING, MACHINE } from "../commands/common-options.ts";
import { cover } from "../commands/cover/command.ts";
import { FACT_OPTIONS, factTextsOf } from "../commands/cover/fact-texts.ts";
import { ground } from "../commands/ground/command.ts";
import { CHECKER } from "../commands/ground/options.ts";
import { type Checked, checkOptions, type Given, type Schema, settingsOf, share } from "../commands/options.ts";
import { type Coverage, lengthOf, omittedOf } from "../coverage/coverage.ts";
import { type Checker, checkerPrecision, DEFAULT_CHECKER, isChecker, loadChecker } from "../entailment/checker.ts";
import { UsageError } from "../errors.ts";
import { type CheckedSummary, DOUBTFUL } from "../grounding/grounding.ts";
import { byWhom } from "../judging/overrule.ts";
import { sourceOf, summaryOf, type Texts, toRecord } from "../records/record.ts";
import type { Span } from "../text/span.ts";

const { device, precision, threads } = MACHINE;

const problem = (value: unknown): string | undefined =>
  typeof value === "string" || isChecker(Object(value)) ? undefined : "It must be a name, or what loadChecker gave.";

const CHECKER_CHOICE = { checker: { ...CHECKER.checker, problem }, device, precision, threads };

const SUPPORT_OPTIONS = {
  maxRisk: { ...share("the highest risk that passes, of the summary and of each claim"), default: DOUBTFUL },
  ...JUDGING,
  ...CHECKER_CHOICE,
};

const COVERAGE_OPTIONS = {
  minCoverage: share("the lowest coverage that passes; by default every key fact must be there, or others reach 0.5"),
  ...FACT_OPTIONS,
  ...JUDGING,
  ...DRAFTING,
  ...CHECKER_CHOICE,
};

export type AssertSupportedOptions = Given<typeof SUPPORT_OPTIONS>;

export type AssertCoversOptions = Given<typeof COVERAGE_OPTIONS>;

export interface Verdict<Result> {
  pass: boolean;
  /** From 0 to 1, and higher is better. */
  score: number;
  reason: string;
  result: Result;
}

const USUAL_COVERAGE = 0.5;
const FACTS_NAMED = 20;

/** Rejects, naming each failed claim and its evidence, unless the source supports the summary. */
export async function assertSupported(
  record: { source: Texts; summary: Texts },
  options?: AssertSupportedOptions,
): Promise<CheckedSummary> {
  return passed(await judgeSupport(record, options));
}

/** Rejects, naming the omitted facts, unless the summary holds those of the `keyFacts`, the references or the source. */
export async function assertCovers(
  record: {
    summary: Texts;
    keyFacts?: readonly string[];
    reference?: string;
    references?: readonly string[];
    source?: Texts;
  },
  options?: AssertCoversOptions,
): Promise<Coverage> {
  return passed(await judgeCoverage(record, options));
}

/** A misspelled limit must not leave the usual one in force. */
function checkStrictly<Of extends Schema>(schema: Of, options: unknown): Checked<Of> {
  const unknown = Object.keys(Object(options)).find((name) => !Object.hasOwn(schema, name));
  if (unknown === undefined) return checkOptions(schema, Object(options));
  throw new UsageError(`There is no option "${unknown}". Choose from: ${Object.keys(schema).join(", ")}.`);
}

function passed<Result>({ pass, reason, result }: Verdict<Result>): Result {
  if (!pass) throw new AssertionError({ message: reason, stackStartFn: passed });
  return result;
}

export async function judgeSupport(given: unknown, options: unknown = {}): Promise<Verdict<CheckedSummary>> {
  const { maxRisk, ...choice } = checkStrictly(SUPPORT_OPTIONS, options);
  const record = toRecord(given);
  // Without a summary, `ground` would write one and check that.
  const [source, summary] = [sourceOf(record), summaryOf(record)];
  const result = await withChecker(choice, (checker) =>
    ground(checker, { source, summary }, settingsOf(JUDGING, choice)),
  );

  const { risk, claims } = result;
  const worst = Math.max(...claims.map((claim) => claim.risk));
  const pass = risk <= maxRisk;
  // Several claims near the limit can fail a summary between them.
  const failed = pass ? [] : claims.filter((claim) => claim.risk > maxRisk || claim.risk === worst);
  const lines = failed.flatMap((claim) => [
    `- ${quoted(summary, claim)} is ${claim.verdict === "supported" ? "doubtful" : claim.verdict}, with a risk of ${claim.risk}${byWhom(claim)}.`,
    ...claim.evidence.map((span) => `  The source says: ${quoted(source, span)}`),
    ...(claim.evidence.length === 0 ? ["  Nothing in the source resembles it."] : []),
  ]);
  const heading = `The source ${pass ? "supports" : "does not support"} the summary. Its risk is ${risk}, and the limit ${maxRisk}.`;
  return { pass, score: 1 - risk, reason: [heading, ...lines].join("\n"), result };
}

export async function judgeCoverage(given: unknown, options: unknown = {}): Promise<Verdict<Coverage>> {
  const { minCoverage, factsFrom, ...choice } = checkStrictly(COVERAGE_OPTIONS, options);
  const record = toRecord(given);
  const [summary, own] = [summaryOf(record), factTextsOf(record, { factsFrom })];
  const judging = settingsOf({ ...JUDGING, ...DRAFTING }, choice);
  const result = await withChecker(choice, (checker) =>
    cover(checker, { ...record, summary }, { factsFrom, ...judging }),
  );

  const { coverage, facts } = result;
  const omitted = omittedOf(facts);
  const limit = minCoverage ?? (own.factsFrom === "keyFacts" ? undefined : USUAL_COVERAGE);
  const lines = [
    `The summary omits ${omitted.length} of ${facts.length} facts from the ${result.factsFrom}. Its coverage is ` +
      `${Number(coverage.toFixed(4))} in ${lengthOf(summary)} words${limit === undefined ? "" : `, and the limit ${limit}`}.`,
    ...omitted.slice(0, FACTS_NAMED).map((fact) => `- ${quoted(fact.text)}${byWhom(fact)}`),
    ...(omitted.length > FACTS_NAMED ? [`- and ${omitted.length - FACTS_NAMED} more`] : []),
  ];
  const pass = limit === undefined ? omitted.length === 0 : coverage >= limit;
  return { pass, score: coverage, reason: lines.join("\n"), result };
}

/** On one line, and with nothing that a terminal would act on. */
function quoted(text: string, span?: Span): string {
  const line = text.slice(span?.start, span?.end).replace(/[\s\p{Cc}]+/gu, " ");
  return `"${line.trim()}"`;
}

/** A test has no place to load and free a model, so assertions share theirs until the process ends. */
const loaded = new Map<string, Checker>();
let lastTurn: Promise<unknown> = Promise.resolve();

/** Tests that run at once take turns, so that they load a model once and stay within its memory budget. */
function withChecker<Result>(
  choice: Given<typeof CHECKER_CHOICE>,
  work: (checker: Checker) => Promise<Result>,
): Promise<Result> {
  const { checker: name = DEFAULT_CHECKER, device = "cpu", precision = checkerPrecision(choice), threads } = choice;
  const turn = lastTurn.then(async () => {
    if (typeof name !== "string") return work(name);
    const key = JSON.stringify([name, device, precision]);
    if (!loaded.has(key)) loaded.set(key, await loadChecker(name, { device, precision, threads }));
    return work(loaded.get(key) as Checker);
  });
  lastTurn = turn.catch(() => undefined);
  return turn;
}
