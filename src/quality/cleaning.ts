import type { InputRecord } from "../records/record.ts";
import { type Block, readLayout } from "../text/markdown.ts";
import { breakLinesAt, findReasoning, findSentenceMarkers, withoutSpecialTokens } from "../text/markers.ts";
import type { Span } from "../text/span.ts";
import { isLiteral, type RougeSettings } from "./rouge/settings.ts";

/** The record with its summary and references as they are to be scored. */
export function cleanRecord(record: InputRecord, settings: RougeSettings): InputRecord {
  const tidies = !isLiteral(settings);
  const [dropsMarkers, dropsReasoning] = [tidies || settings.sentences === "markers", settings.dropReasoning];
  if (!dropsMarkers && !dropsReasoning) return record;
  const cleaned = mapTexts(record, (given) => {
    if (!given.includes("<") && !given.includes("[")) return given;
    const text = tidies ? withoutSpecialTokens(given) : given;
    const answer = dropsReasoning ? breakLinesAt(text, findReasoning(text)) : text;
    return dropsMarkers ? breakLinesAt(answer, findSentenceMarkers(answer)) : answer;
  });
  const written = cleaned.references?.filter((text) => text.trim());
  if (tidies && written?.length) cleaned.references = written;
  return cleaned;
}

/** A cleaned record as features are to read it: without Markdown's bullets, numbering, emphasis, links and rules. */
export function withoutMarkdown(record: InputRecord, settings: RougeSettings): InputRecord {
  return isLiteral(settings) ? record : mapTexts(record, proseOf);
}

function proseOf(text: string): string {
  const { plain, blocks, marks } = readLayout(text);
  if (marks.length === 0) return text;
  const words = ({ start, end }: Span): string =>
    plain
      .slice(start, end)
      .replace(/ /g, (space, at) => (/\s/.test(text[start + at]) ? space : ""))
      .trim();
  const lineOf = (block: Block): string => block.cells?.map(({ value }) => words(value)).join(", ") ?? words(block);
  return blocks.map(lineOf).join("\n\n");
}

function mapTexts(record: InputRecord, change: (text: string) => string): InputRecord {
  const changed = { ...record };
  for (const field of ["summary", "reference"] as const) changed[field] &&= change(changed[field]);
  for (const field of ["references", "priorReferences"] as const) changed[field] &&= changed[field].map(change);
  return changed;
}
