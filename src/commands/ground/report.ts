// The report of `review`, `ground` and `cover`, which shows whatever findings a result has.
import { type Coverage, isCovered } from "../../coverage/coverage.ts";
import { SumscopeError } from "../../errors.ts";
import { type Grounding, isChecked, isGrounded } from "../../grounding/grounding.ts";
import type { PersonVerdict } from "../../judging/verdicts.ts";
import { gapsOf, type Scoresheet } from "../../report/review/scoresheet.ts";
import type { Standings } from "../../report/review/standings.ts";
import { isReviewed, listedReview, type Review } from "../../report/reviews.ts";
import type { Span } from "../../text/span.ts";
import { type Content, type Results, requireFields, requireFit, sampleResults } from "../report/content.ts";
import { isShard, sheetOfRun } from "../review/sheet.ts";

const LIMITS = { items: 2000, bytes: 40e6 };

/** With more, the field can hardly be naming systems, and the page would be slow to compare them. */
const MOST_COMPARED = 100;

const EARLIER_RISKS = "The risks are from an earlier run of ground. Its models and any caveats are in its own report.";

/** Those with a risk come first. */
const rankOf = (review: Review): number =>
  isGrounded(review) || isReviewed(review) ? -review.risk : 1 + Number(review.coverage);

export async function gather(run: Results): Promise<Content> {
  const { command } = run.manifest;
  const whole = await sheetOfRun(run);
  const sheet = isShard(run.manifest) || whole.systems.length > MOST_COMPARED ? undefined : whole;
  const { baseline } = (run.analysis("corpus") ?? {}) as Partial<Standings>;
  const contrasts = command === "review" && sheet && sheet.systems.length > 1 ? contrastsIn(sheet) : undefined;
  const [methods, factOrigins] = [new Set<boolean>(), new Set<string>()];
  let row = -1;
  const { items, ...counts } = await sampleResults(run, {
    limits: LIMITS,
    visit(result: Review) {
      row++;
      if (command === "review") requireFields(result, ["summary", "risk", "length", "copying"]);
      if (command === "ground" || isGrounded(result)) {
        checkGrounding(result as Grounding);
        methods.add(isChecked(result));
      }
      if (command === "cover" || isCovered(result)) {
        checkCoverage(result as Coverage & Review);
        factOrigins.add(String(result.factsFrom));
      }
    },
    ticketOf: (result) => (contrasts ? -contrasts[whole.rows[row].source] : rankOf(result)),
    keep: (result, name) => ({ review: listedReview(result, { ...name, row }), rank: rankOf(result) }),
  });
  const summaries = items.toSorted((a, b) => a.rank - b.rank).map(({ review }) => review);
  const cautions = [
    ...(methods.size > 1 ? ["Some risks are a checker's and others a summarizer's, so they cannot be compared."] : []),
    ...(factOrigins.size > 1
      ? [`The facts come from different fields (${[...factOrigins].join(", ")}), so coverage cannot be compared.`]
      : []),
  ];
  const chosenAs = contrasts ? "most contrasting" : methods.size > 0 ? "riskiest" : "least complete";
  const notes = command === "cover" && methods.size > 0 ? [EARLIER_RISKS] : [];
  const verdicts = (run.manifest.judging?.verdicts ?? []) as PersonVerdict[];
  return { ...counts, chosenAs, cautions, notes, views: { reviewed: { summaries, sheet, baseline, verdicts } } };
}

/** For each source, how far any system lies from the first. */
function contrastsIn(sheet: Scoresheet): number[] {
  const gaps = gapsOf(sheet, 0);
  // No two sources tie, so that a large run keeps all of a source's summaries or none.
  return sheet.sources.map((_, source) => Math.max(...gaps.map((own) => own[source].distance)) - source * 1e-12);
}

const evidenceOf = (items: readonly { evidence: Span[] }[]): Span[] => items.flatMap(({ evidence }) => evidence);

const isShare = (value: unknown): boolean => typeof value === "number" && value >= 0 && value <= 1;

function checkGrounding(result: Grounding): void {
  requireFields(result, ["source", "summary", "risk", "words"]);
  const { source, summary, words } = result;
  if (words.length === 0) throw new SumscopeError("It has no words.");
  const claims = isChecked(result) ? result.claims : [];
  if (![result, ...words, ...claims].every(({ risk }) => isShare(risk)))
    throw new SumscopeError("A risk is not a number from 0 to 1.");
  requireFit("summary", summary, [...words, ...claims]);
  requireFit("source", source, evidenceOf(claims));
}

function checkCoverage(result: Coverage & { summary: string }): void {
  requireFields(result, ["summary", "coverage", "factsFrom", "facts"]);
  const { summary, coverage, facts } = result;
  if (facts.length === 0) throw new SumscopeError("It has no facts.");
  if (![coverage, ...facts.map(({ presence }) => presence)].every(isShare))
    throw new SumscopeError("Its coverage or a fact's presence is not a number from 0 to 1.");
  requireFit("summary", summary, evidenceOf(facts));
}
