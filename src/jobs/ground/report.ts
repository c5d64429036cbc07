import { SumscopeError } from "../../errors.ts";
import { type Grounding, isChecked } from "../../grounding/grounding.ts";
import { addToTally, emptyTally, type GroundedSummary, type RiskTally } from "../../report/risks.ts";
import type { Run } from "../../runs/open-run.ts";
import { type Content, MOST_SYSTEMS, requireFields, sampleResults, systemOf } from "../report/content.ts";

const LIMITS = { items: 2000, bytes: 40e6 };

type Result = Grounding & { system?: string | number };

export async function gather(run: Run): Promise<Content> {
  const whole = emptyTally();
  const bySystem = new Map<string, RiskTally>();
  const { items, ...counts } = await sampleResults(run, {
    limits: LIMITS,
    visit(result: Result) {
      checkResult(result);
      addToTally(whole, result);
      const system = systemOf(result);
      if (system === undefined || bySystem.size > MOST_SYSTEMS) return;
      const tally = bySystem.get(system) ?? emptyTally();
      bySystem.set(system, tally);
      addToTally(tally, result);
    },
    ticketOf: ({ risk }) => -risk,
    keep(result, label) {
      const { source, summary, risk, truncated, words } = result;
      const checked = isChecked(result) && { claims: result.claims, skipped: result.skipped };
      const item: GroundedSummary = {
        label,
        system: systemOf(result),
        source,
        summary,
        risk,
        truncated,
        words,
        ...checked,
      };
      return { item, bytes: JSON.stringify(item).length };
    },
  });
  const systems = bySystem.size > MOST_SYSTEMS ? [] : [...bySystem].map(([system, tally]) => ({ system, ...tally }));
  const summaries = items.toSorted((a, b) => b.risk - a.risk);
  return { ...counts, chosenAs: "riskiest", views: { grounded: { summaries, whole, systems } } };
}

function checkResult(result: Result): void {
  requireFields(result, ["source", "summary", "risk", "words"]);
  if (result.words.length === 0) throw new SumscopeError("It has no words.");
  const isSound = ({ risk }: { risk: unknown }): boolean => typeof risk === "number" && risk >= 0 && risk <= 1;
  if (!isSound(result) || !result.words.every(isSound)) throw new SumscopeError("A risk is not a number from 0 to 1.");
}
