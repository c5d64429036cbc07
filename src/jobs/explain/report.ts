import type { Explanation } from "../../explain/explanation.ts";
import type { Faithfulness } from "../../explain/faithfulness/table.ts";
import type { Traced } from "../../explain/tracing/traced.ts";
import { findReferences } from "../../records/fields.ts";
import type { InputRecord } from "../../records/record.ts";
import type { TracedExcerpt } from "../../report/data.ts";
import { detailsOf, outlineOf } from "../../report/documents.ts";
import { packPart } from "../../report/html.ts";
import type { Run } from "../../runs/open-run.ts";
import { type Content, requireFields, sampleResults, systemOf } from "../report/content.ts";

const LIMITS = { items: 1000, bytes: 120e6 };
const MOST_TRACED = 2000;

export async function gather(run: Run): Promise<Content> {
  const { items, ...counts } = await sampleResults(run, {
    limits: LIMITS,
    keep(result: InputRecord & Explanation, label) {
      requireFields(result, ["source", "summary", "sentences", "sourceTokens", "decisions"]);
      const outline = outlineOf(result, label, systemOf(result));
      const part = packPart(detailsOf(result, findReferences(result)));
      return { item: { outline, part }, bytes: JSON.stringify(outline).length + part.length };
    },
  });
  const views = {
    documents: items.map(({ outline }) => outline),
    faithfulness: run.analysis("faithfulness") as Faithfulness | undefined,
    traced: excerptOf(run.analysis("trace") as Traced | undefined),
  };
  return { ...counts, views, parts: items.map(({ part }) => part) };
}

function excerptOf(traced?: Traced): TracedExcerpt | undefined {
  if (!traced) return undefined;
  const { phrases = [], memorised = [] } = traced;
  const totals = { phrases: phrases.length, memorised: memorised.length };
  return { ...traced, phrases: phrases.slice(0, MOST_TRACED), memorised: memorised.slice(0, MOST_TRACED), totals };
}
