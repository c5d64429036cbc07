import type { Alignment, Matrix } from "../../align/alignment.ts";
import type { InputRecord } from "../../records/record.ts";
import { packPart } from "../../report/html.ts";
import { type Content, type Results, requireFields, sampleResults, systemOf } from "../report/content.ts";

const LIMITS = { items: 2000, bytes: 120e6 };

export async function gather(run: Results): Promise<Content> {
  const { items, ...counts } = await sampleResults(run, {
    limits: LIMITS,
    keep(result: InputRecord & Alignment, label) {
      requireFields(result, ["sourceWords", "summaryWords", "links"]);
      const { aligned, method, sourceWords, summaryWords, links, omitted, truncated } = result;
      const [source, summary] = [sourceWords, summaryWords].map((words) => words.map(({ text }) => text).join(" "));
      const matrices = Object.fromEntries(
        Object.entries(result.matrices ?? {}).map(([name, each]) => [name, rounded(each)]),
      );
      // The first release did not count them, but its matrices have a column for each word that was read.
      const unreadWords = result.unreadWords ?? sourceWords.length - (matrices[method]?.columns ?? sourceWords).length;
      const alignment: Alignment = {
        aligned,
        method,
        sourceWords,
        summaryWords,
        links,
        omitted,
        unreadWords,
        truncated,
        matrices,
      };
      const part = packPart(alignment);
      return {
        item: { outline: { label, system: systemOf(result), source, summary }, part },
        bytes: source.length + summary.length + part.length,
      };
    },
  });
  return { ...counts, views: { pairs: items.map(({ outline }) => outline) }, parts: items.map(({ part }) => part) };
}

function rounded({ columns, rows }: Matrix): Matrix {
  const round = (weight: number): number => Math.round(1000 * weight) / 1000;
  return { columns, rows: rows.map((row) => ({ ...row, weights: row.weights.map(round) })) };
}
