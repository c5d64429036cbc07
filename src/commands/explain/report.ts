import type { Explanation } from "../../explain/explanation.ts";
import type { Faithfulness } from "../../explain/faithfulness/table.ts";
import type { Traced } from "../../explain/tracing/traced.ts";
import { isGrounded } from "../../grounding/grounding.ts";
import { findReferences, type InputRecord } from "../../records/record.ts";
import type { TracedExcerpt } from "../../report/data.ts";
import { type DocumentOutline, detailsOf, outlineOf, type SourceEdits } from "../../report/documents.ts";
import { pack } from "../../report/html.ts";
import { type Content, type Results, requireFit, sampleResults } from "../report/content.ts";

const LIMITS = { items: 1000, bytes: 120e6 };
const MOST_TRACED = 2000;

const EDITED = "Sentences of this source were edited in the workbench. The modes and shading are from before that.";

/** `ground` keeps an explanation's words as `givenWords`. */
type Result = InputRecord & Explanation & { givenWords: Explanation["words"]; workbench?: Partial<SourceEdits> };

export async function gather(run: Results): Promise<Content> {
  const { items, ...counts } = await sampleResults(run, {
    limits: LIMITS,
    fields: ["source", "summary", "sentences", "sourceTokens", "decisions"],
    keep(result: Result, name): DocumentOutline {
      requireFit("summary", result.summary, result.decisions);
      requireFit("source", result.source, result.sentences);
      const words = isGrounded(result as object) ? result.givenWords : result.words;
      const outline = outlineOf({ ...result, words }, name);
      const { edits, scored } = result.workbench ?? {};
      // A line that was explained again has lost its origin, and these scores are another model's.
      const edited = edits?.length ? { edits, scored: outline.origin && scored } : undefined;
      if (edited) outline.origin?.notes.push(EDITED);
      return { ...outline, packed: pack({ ...detailsOf(result, findReferences(result)), edited }) };
    },
  });
  const faithfulness = run.analysis("faithfulness") as Faithfulness | undefined;
  const traced = excerptOf(run.analysis("trace") as Traced | undefined);
  return { ...counts, views: { documents: items, faithfulness, traced } };
}

export function excerptOf(traced?: Traced): TracedExcerpt | undefined {
  if (!traced) return undefined;
  const { phrases = [], memorised = [] } = traced;
  const totals = { phrases: phrases.length, memorised: memorised.length };
  return { ...traced, phrases: phrases.slice(0, MOST_TRACED), memorised: memorised.slice(0, MOST_TRACED), totals };
}
