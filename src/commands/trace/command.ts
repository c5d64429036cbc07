import { UsageError } from "../../errors.ts";
import type { Mode } from "../../explain/explanation.ts";
import { MODES } from "../../explain/modes.ts";
import { createOverlapFinder, createPhraseFinder } from "../../explain/tracing/finders.ts";
import { type Phrase, PhraseTally } from "../../explain/tracing/phrases.ts";
import type { Example, Found, Memorised, Traced, TracedCorpus } from "../../explain/tracing/traced.ts";
import { type Observer, warn, warnerOf } from "../../observer.ts";
import { inputName, kindOfPath } from "../../records/bytes.ts";
import { type CorpusText, readCorpus } from "../../records/corpus.ts";
import { findReferences } from "../../records/record.ts";
import { watchForUnread } from "../../runs/gate.ts";
import { signatureOf } from "../../runs/manifest.ts";
import { groupBy, sum } from "../../stats/describe.ts";
import { print, printable } from "../../terminal/output.ts";
import type { Span } from "../../text/span.ts";
import { wholeCommand } from "../command.ts";
import { openExplainedRun } from "../explain/explained-run.ts";
import { excerptOf } from "../explain/report.ts";
import { choices, type Given, list, repeated, settingsOf, toggle, whole } from "../options.ts";
import { refreshReport } from "../output.ts";
import { onlyResult } from "../report/content.ts";
import { formatMemorised, formatPhrases } from "./text.ts";

const OPTIONS = {
  corpus: {
    ...repeated("training text: records, or one text on each line; gzip is fine", "<files...>"),
    required: true,
  },
  corpusFields: {
    ...list("the records' fields to search (default: source, summary, references)"),
    flag: "--corpus-field",
  },
  modes: {
    ...choices("the modes to trace, of", "mode", MODES),
    flag: "--mode",
    default: ["PT", "FT"] as readonly Mode[],
  },
  context: { ...whole("how many words before the traced one belong to its phrase", 1), default: 1 },
  ignoreCase: { ...toggle("match capitals and small letters alike"), default: false },
  examples: { ...whole("lines to keep for each phrase and corpus", 0), default: 3 },
};

export interface TraceOptions extends Given<typeof OPTIONS>, Observer {
  corpus: readonly string[];
}

const CHARACTERS_AROUND = 50;

interface Searched {
  texts: number;
  found: Omit<Found, "p">[];
}

/** Finds the biased phrases and the references of a run folder of `explain` in training text, and saves the result. */
export async function trace(folder: string, options: TraceOptions): Promise<Traced> {
  const { corpus, ...settings } = settingsOf(OPTIONS, options);
  const { ignoreCase, examples } = settings;
  if ([corpus, settings.modes, settings.corpusFields].some((items) => items?.length === 0))
    throw new UsageError("A list of corpora, fields or modes is empty. Name at least one.");
  if (new Set(corpus).size < corpus.length) throw new UsageError("A corpus is named twice. Name each file once.");
  for (const path of corpus) kindOfPath(path);

  const run = openExplainedRun(folder);
  await watchForUnread(folder, options);
  const tally = new PhraseTally(settings);
  const references: Memorised[] = [];
  for await (const document of run.documents()) {
    tally.add(document);
    const id = document.id ?? document.place + 1;
    for (const reference of findReferences(document) ?? [])
      references.push({ id, reference, matches: 0, examples: [] });
  }
  for (const caveat of run.manifest.notes ?? []) warn(options, caveat);

  const phrases = tally.ranked();
  const findPhrases = createPhraseFinder(
    phrases.flatMap(({ phrase, context }) => [phrase, context]),
    ignoreCase,
  );
  const findOverlaps = createOverlapFinder(
    references.map(({ reference }) => reference),
    ignoreCase,
  );

  function search(text: CorpusText, searched: Searched): void {
    searched.texts++;
    findPhrases(text.text, (index, at) => {
      const found = searched.found[index >> 1];
      if (index % 2 === 1) found.contextCount++;
      else if (found.count++ < examples) found.examples.push(exampleOf(text, at));
    });
    for (const { reference, shared, at } of findOverlaps(text.text)) {
      const memorised = references[reference];
      memorised.matches++;
      memorised.examples = [...memorised.examples, { ...exampleOf(text, at), shared }]
        .sort((a, b) => b.shared - a.shared)
        .slice(0, Math.max(1, examples));
    }
  }

  const corpora = new Map<string, Searched>();
  for (const path of corpus) {
    const byField = new Map<string, Searched>();
    const onRead = (share: number): void => options.onProgress?.(`searching ${inputName(path)}`, share);
    for await (const text of readCorpus(path, settings.corpusFields, { ...options, onRead })) {
      const searched = byField.get(text.field) ?? {
        texts: 0,
        found: phrases.map(() => ({ count: 0, contextCount: 0, examples: [] })),
      };
      byField.set(text.field, searched);
      search(text, searched);
    }
    for (const [field, searched] of byField) {
      corpora.set(inputName(path) + (byField.size > 1 ? `:${field}` : ""), searched);
    }
  }

  const result: Traced = {
    formatVersion: 1,
    signature: signatureOf("trace", run.manifest.models ?? {}, { preset: run.settings.preset, ...settings }),
    corpora: [...corpora].map(([name, { texts, found }]) => ({ name, texts, meanCounts: meanCounts(phrases, found) })),
    phrases: phrases.map((phrase, i) => ({
      ...phrase,
      found: [...corpora.values()].map(({ found: { [i]: each } }) => ({
        ...each,
        p: each.contextCount > 0 ? each.count / each.contextCount : null,
      })),
    })),
    references: references.length,
    memorised: references
      .filter(({ matches }) => matches > 0)
      .sort((a, b) => b.examples[0].shared - a.examples[0].shared),
  };
  run.saveAnalysis("trace", result, warnerOf(options));
  return result;
}

function exampleOf({ where, text }: CorpusText, { start, end }: Span): Example {
  const [from, to] = [Math.max(0, start - CHARACTERS_AROUND), end + CHARACTERS_AROUND];
  const before = from > 0 ? text.slice(from, start).replace(/^\S*/, "…") : text.slice(0, start);
  const after = to < text.length ? text.slice(end, to).replace(/\S*$/, "…") : text.slice(end);
  // A copy, since a slice would keep its whole line in memory.
  return { where, text: Buffer.from((before + text.slice(start, end) + after).replace(/\s+/g, " ").trim()).toString() };
}

function meanCounts(phrases: readonly Phrase[], found: Searched["found"]): TracedCorpus["meanCounts"] {
  const known = [...phrases.keys()].filter((i) => found[i].contextCount > 0);
  return Object.fromEntries(
    [...groupBy(known, (i) => phrases[i].mode)].map(([mode, own]) => [
      mode,
      sum(own.map((i) => phrases[i].count * found[i].count)) / sum(own.map((i) => phrases[i].count)),
    ]),
  );
}

export const command = wholeCommand({
  about: "find a run's PT and FT phrases, and its references, in training text",
  arguments: { "<run>": "a run folder of explain" },
  options: {
    ...OPTIONS,
    top: { ...whole("how many phrases and references to print", 1), default: 20 },
    json: toggle("print everything as one line of JSON"),
  },
  writes: { isResult: ({ corpora, phrases }) => Array.isArray(corpora) && Array.isArray(phrases) },
  report: async () => ({ gather: (run) => onlyResult<Traced>(run, [], (traced) => ({ traced: excerptOf(traced) })) }),
  async run(options, folder) {
    const { top, modes, json } = options;
    const result = await trace(folder, options);
    const parts = [formatPhrases(result, top, modes), formatMemorised(result, top), `Signature: ${result.signature}`];
    await print(json ? JSON.stringify(result) : printable(parts.join("\n\n")));
    await refreshReport(folder);
  },
});
