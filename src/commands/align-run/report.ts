import type { Alignment, Matrix } from "../../align/alignment.ts";
import type { PairOutline } from "../../report/data.ts";
import { pack } from "../../report/html.ts";
import { type Content, type Results, sampleResults } from "../report/content.ts";

const LIMITS = { items: 2000, bytes: 120e6 };

export async function gather(run: Results): Promise<Content> {
  const { items, ...counts } = await sampleResults(run, {
    limits: LIMITS,
    fields: ["sourceWords", "summaryWords", "links"],
    keep(result: Alignment, name): PairOutline {
      const { method, sourceWords, summaryWords, links, truncated } = result;
      const [source, summary] = [sourceWords, summaryWords].map((words) => words.map(({ text }) => text).join(" "));
      const matrices = Object.fromEntries(
        Object.entries(result.matrices ?? {}).map(([key, each]) => [key, rounded(each)]),
      );
      // The first release did not count them, but its matrices have a column for each word that was read.
      const unreadWords = result.unreadWords ?? sourceWords.length - (matrices[method]?.columns ?? sourceWords).length;
      const packed = pack({ method, sourceWords, summaryWords, links, unreadWords, truncated, matrices });
      return { ...name, source, summary, packed };
    },
  });
  return { ...counts, views: { pairs: items } };
}

function rounded({ columns, rows }: Matrix): Matrix {
  const round = (weight: number): number => Math.round(1000 * weight) / 1000;
  return { columns, rows: rows.map((row) => ({ ...row, weights: row.weights.map(round) })) };
}
