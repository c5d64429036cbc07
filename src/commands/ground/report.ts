// The report of `ground` and of `cover`, which shows the findings of both wherever a result has them.
import { type Coverage, isCovered } from "../../coverage/coverage.ts";
import { SumscopeError } from "../../errors.ts";
import { type Grounding, isChecked, isGrounded } from "../../grounding/grounding.ts";
import { type ListedReview, listedReview, type Review } from "../../report/reviews.ts";
import { addToTally, emptyTally, type Tally } from "../../report/tally.ts";
import {
  type Content,
  MOST_SYSTEMS,
  type Results,
  requireFields,
  requireFit,
  sampleResults,
  systemOf,
} from "../report/content.ts";

const LIMITS = { items: 2000, bytes: 40e6 };

const EARLIER_RISKS = "The risks are from an earlier run of ground. Its models and any caveats are in its own report.";

type Result = Review & { system?: string | number };

/** Those with a risk come first. */
const rankOf = (review: Review): number => (isGrounded(review) ? -review.risk : 1 + Number(review.coverage));

export async function gather(run: Results): Promise<Content> {
  const whole = emptyTally();
  const bySystem = new Map<string, Tally>();
  const [methods, factOrigins] = [new Set<boolean>(), new Set<string>()];
  const { items, ...counts } = await sampleResults<Result, ListedReview>(run, {
    limits: LIMITS,
    visit(result: Result) {
      const [{ command }, system] = [run.manifest, systemOf(result)];
      if (command === "ground" || isGrounded(result)) {
        checkGrounding(result as Grounding);
        methods.add(isChecked(result));
      }
      if (command === "cover" || isCovered(result)) {
        checkCoverage(result as Coverage & Result);
        factOrigins.add(String(result.factsFrom));
      }
      addToTally(whole, result);
      if (system === undefined || bySystem.size > MOST_SYSTEMS) return;
      const tally = bySystem.get(system) ?? emptyTally();
      bySystem.set(system, tally);
      addToTally(tally, result);
    },
    ticketOf: rankOf,
    keep(result, label) {
      const item = listedReview(result, label, systemOf(result));
      return { item, bytes: JSON.stringify(item).length };
    },
  });
  const systems = bySystem.size > MOST_SYSTEMS ? [] : [...bySystem].map(([system, tally]) => ({ system, ...tally }));
  const summaries = items.toSorted((a, b) => rankOf(a) - rankOf(b));
  const cautions = [
    ...(methods.size > 1 ? ["Some risks are a checker's and others a summarizer's, so they cannot be compared."] : []),
    ...(factOrigins.size > 1
      ? [`The facts come from different fields (${[...factOrigins].join(", ")}), so coverage cannot be compared.`]
      : []),
  ];
  const chosenAs = methods.size > 0 ? "riskiest" : "least complete";
  const notes = run.manifest.command === "cover" && methods.size > 0 ? [EARLIER_RISKS] : [];
  return { ...counts, chosenAs, cautions, notes, views: { reviewed: { summaries, whole, systems } } };
}

const isShare = (value: unknown): boolean => typeof value === "number" && value >= 0 && value <= 1;

function checkGrounding(result: Grounding): void {
  requireFields(result, ["source", "summary", "risk", "words"]);
  const { source, summary, words } = result;
  if (words.length === 0) throw new SumscopeError("It has no words.");
  const claims = isChecked(result) ? result.claims : [];
  if (![result, ...words, ...claims].every(({ risk }) => isShare(risk)))
    throw new SumscopeError("A risk is not a number from 0 to 1.");
  requireFit("summary", summary, [...words, ...claims]);
  requireFit(
    "source",
    source,
    claims.flatMap(({ evidence }) => evidence),
  );
}

function checkCoverage(result: Coverage & { summary: string }): void {
  requireFields(result, ["summary", "coverage", "factsFrom", "facts"]);
  const { summary, coverage, facts } = result;
  if (facts.length === 0) throw new SumscopeError("It has no facts.");
  if (![coverage, ...facts.map(({ presence }) => presence)].every(isShare))
    throw new SumscopeError("Its coverage or a fact's presence is not a number from 0 to 1.");
  requireFit(
    "summary",
    summary,
    facts.flatMap(({ evidence }) => evidence),
  );
}
