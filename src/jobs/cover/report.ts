import { type Coverage, lengthOf, omittedOf } from "../../coverage/coverage.ts";
import type { CoveredOutline } from "../../report/data.ts";
import type { Run } from "../../runs/open-run.ts";
import { type Content, requireFields, sampleResults, systemOf } from "../report/content.ts";

const LIMITS = { items: 2000, bytes: 10e6 };

type Result = Coverage & { summary: string; system?: string | number };

export async function gather(run: Run): Promise<Content> {
  const { items, ...counts } = await sampleResults(run, {
    limits: LIMITS,
    visit: (result: Result) => requireFields(result, ["summary", "coverage", "factsFrom", "facts"]),
    ticketOf: ({ coverage }) => coverage,
    keep(result, label) {
      const { summary, coverage, factsFrom, facts } = result;
      const item: CoveredOutline = {
        ...{ label, system: systemOf(result), summary, coverage, factsFrom },
        words: lengthOf(summary),
        facts: facts.length,
        omitted: omittedOf(facts).map(({ text }) => text),
      };
      return { item, bytes: JSON.stringify(item).length };
    },
  });
  return {
    ...counts,
    chosenAs: "least complete",
    views: { covered: items.toSorted((a, b) => a.coverage - b.coverage) },
  };
}
