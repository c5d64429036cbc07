import type { Found, Traced } from "../../explain/tracing/traced.ts";
import { formatTable, paragraphs } from "../../terminal/format.ts";

export function formatPhrases({ corpora, phrases }: Traced, top: number, modes: readonly string[]): string {
  if (phrases.length === 0) return `No word of the run is in mode ${modes.join(" or ")}. Explain more documents.`;
  const shown = phrases.slice(0, top);
  const cell = ({ count, contextCount, p }: Found): string =>
    `${count} of ${contextCount}  ${p === null ? " n/a" : p.toFixed(2)}`;
  const rows = shown.map((each) => [each.phrase, each.mode, String(each.documents), ...each.found.map(cell)]);
  const table = formatTable([["phrase", "mode", "summaries", ...corpora.map(({ name }) => name)], ...rows], 2);
  const means = corpora.map(({ name, texts, meanCounts }) => {
    const byMode = Object.entries(meanCounts).map(([mode, count]) => `${mode} ${count.toFixed(1)}`);
    return `${name}: ${texts} texts. Mean count of a phrase: ${byMode.join(", ") || "n/a"}.`;
  });
  const examples = shown.flatMap(({ phrase, found }) => {
    const lines = found.flatMap((each) => each.examples).map(({ where, text }) => `  ${where}: ${text}`);
    return lines.length > 0 ? [phrase, ...lines] : [];
  });
  const heading =
    `${shown.length} of ${phrases.length} phrases. For each corpus: how often it has the phrase, ` +
    "of the times it has the opening, and so its probability of the last word.";
  return paragraphs([heading, table, means.join("\n"), examples.join("\n")]);
}

export function formatMemorised({ references, memorised }: Traced, top: number): string {
  if (references === 0) return "The run's records have no references, so none was tested for overlap.";
  const lines = memorised
    .slice(0, top)
    .flatMap(({ id, matches, examples }) => [
      `${id}, in ${matches} text(s)`,
      ...examples.map(({ where, shared, text }) => `  ${where} (${shared} shared): ${text}`),
    ]);
  const heading = `${memorised.length} of ${references} references share more than three 7-grams with a corpus text.`;
  return [heading, ...lines].join("\n");
}
