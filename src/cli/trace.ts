import type { Command } from "commander";
import { type TraceOptions, trace } from "../commands/trace/trace.ts";
import type { Found, Traced } from "../explain/tracing/traced.ts";
import { commaList, wholeNumber } from "./flags.ts";
import { refreshReport } from "./report.ts";
import { formatTable } from "./table.ts";
import { observer, print, printable } from "./terminal.ts";

interface Flags extends TraceOptions {
  corpusField?: string[];
  mode?: TraceOptions["modes"];
  top: number;
  json?: boolean;
}

export function define(command: Command): void {
  command
    .description("find a run's PT and FT phrases, and its references, in training text")
    .argument("<run>", "a folder that explain --out wrote")
    .requiredOption("--corpus <files...>", "records, or one text on each line; gzip is fine")
    .option("--corpus-field <a,b>", "the records' fields to search (default: source, summary, references)", commaList)
    .option("--mode <a,b>", "the modes to trace (default: PT,FT)", commaList)
    .option("--context <n>", "words before the traced one (default: 1)", wholeNumber(1))
    .option("--ignore-case", "match capitals and small letters alike")
    .option("--examples <n>", "lines to keep for each phrase (default: 3)", wholeNumber(0))
    .option("--top <n>", "how many phrases and references to print", wholeNumber(1), 20)
    .option("--json", "print everything as one line of JSON")
    .action(run);
}

async function run(folder: string, flags: Flags): Promise<void> {
  const result = await trace(folder, { ...flags, corpusFields: flags.corpusField, modes: flags.mode, ...observer() });
  const parts = [formatPhrases(result, flags), formatMemorised(result, flags), `Signature: ${result.signature}`];
  await print(flags.json ? JSON.stringify(result) : printable(parts.join("\n\n")));
  await refreshReport(folder);
}

function formatPhrases({ corpora, phrases }: Traced, { top, mode = ["PT", "FT"] }: Flags): string {
  if (phrases.length === 0) return `No word of the run is in mode ${mode.join(" or ")}. Explain more documents.`;
  const shown = phrases.slice(0, top);
  const cell = ({ count, contextCount, p }: Found): string =>
    `${count} of ${contextCount}  ${p === null ? " n/a" : p.toFixed(2)}`;
  const table = formatTable(
    [
      ["phrase", "mode", "summaries", ...corpora.map(({ name }) => name)],
      ...shown.map((each) => [each.phrase, each.mode, String(each.documents), ...each.found.map(cell)]),
    ],
    2,
  );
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
  return [heading, table, means.join("\n"), examples.join("\n")].filter(Boolean).join("\n\n");
}

function formatMemorised({ references, memorised }: Traced, { top }: Flags): string {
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
