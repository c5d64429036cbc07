// A result under others' verdicts. It keeps the checker's beside them, so that they can be changed or taken back.
import { type Coverage, coverageOf, type Fact } from "../coverage/coverage.ts";
import { type CheckedSummary, type Claim, DOUBTFUL, type GroundedWord, riskOfClaims } from "../grounding/grounding.ts";
import type { Span } from "../text/span.ts";
import type { PersonVerdict } from "./verdicts.ts";

export interface Ruling {
  judgedBy: "judge" | "person";
  verdict: PersonVerdict["verdict"];
  /** In place of the checker's. */
  evidence?: Span[];
}

/** Is given a claim or a fact as the checker judged it. Without a ruling, that stands. */
export type Rule<Item> = (item: Item) => Promise<Ruling | undefined>;

const NAMES = { judge: "the judge", person: "a person" };

/** Words to follow a verdict, unless it is the checker's. */
export const byWhom = ({ judgedBy = "checker" }: Claim | Fact): string =>
  judgedBy === "checker" ? "" : ` (by ${NAMES[judgedBy]})`;

const restored = <Item extends { checker?: object }>({ checker, ...item }: Item): Item =>
  ({ ...item, ...checker }) as Item;

function overruled<Item extends object>(item: Item, changes: object): Item {
  const checker = Object.fromEntries(Object.entries(item).filter(([field]) => field in changes));
  return { ...item, ...changes, checker };
}

const overlap = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;

export async function overruleClaims<Result extends CheckedSummary>(
  result: Result,
  rule: Rule<Claim>,
): Promise<Result> {
  const claims: Claim[] = [];
  for (const claim of result.claims.map(restored)) {
    const ruling = await rule(claim);
    const { judgedBy, verdict, evidence = claim.evidence } = ruling ?? {};
    const changes = { verdict, risk: verdict === "supported" ? 0 : 1, evidence };
    claims.push(ruling ? overruled({ ...claim, judgedBy }, changes) : { ...claim, judgedBy: "checker" });
  }
  if (![...result.claims, ...claims].some(({ checker }) => checker)) return { ...result, claims };
  const words = result.words.map((word) => wordUnder(restored(word), claims));
  return { ...result, risk: riskOfClaims(claims), claims, words };
}

/** A failed claim keeps the checker's flagged words. If it had none, nobody has said where the fault is, so all are. */
function wordUnder(word: GroundedWord, claims: readonly Claim[]): GroundedWord {
  const own = claims.filter((claim) => overlap(claim, word));
  const worst = own.toSorted((a, b) => b.risk - a.risk).at(0);
  if (!worst?.checker) return word;
  const { verdict, risk, checker } = worst;
  if (verdict !== "supported" && checker.verdict !== "supported")
    return word.risk > DOUBTFUL ? overruled(word, { risk, reason: word.reason + byWhom(worst) }) : word;
  return overruled(word, { risk, reason: `its claim was found ${verdict}${byWhom(worst)}` });
}

export async function overruleFacts<Result extends Coverage>(result: Result, rule: Rule<Fact>): Promise<Result> {
  const facts: Fact[] = [];
  for (const fact of result.facts.map(restored)) {
    const ruling = await rule(fact);
    const { judgedBy, verdict, evidence = fact.evidence } = ruling ?? {};
    const changes = verdict === "covered" ? { presence: 1, evidence } : { presence: 0, evidence: [] };
    facts.push(ruling ? overruled({ ...fact, judgedBy }, changes) : { ...fact, judgedBy: "checker" });
  }
  return { ...result, coverage: coverageOf(facts), facts };
}
