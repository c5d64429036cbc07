// Which command wrote a line of a file. Results pass through later commands, so a line may be of several kinds.
import { isCovered } from "../../coverage/coverage.ts";
import { isGrounded } from "../../grounding/grounding.ts";
import { PREDICTOR_FORMAT } from "../../quality/predictors/predictor.ts";
import { isObject } from "../../records/record.ts";
import type { PageData } from "../../report/data.ts";
import { gather as gatherAccuracy } from "../align/evaluate-report.ts";
import { gather as gatherPairs } from "../align/report.ts";
import { gatherWithoutFolder as gatherChanges } from "../compare/report.ts";
import { gather as gatherRankings } from "../correlate/report.ts";
import { excerptOf, gather as gatherExplanations } from "../explain/report.ts";
import { gather as gatherPredictor } from "../fit/report.ts";
import type { ScoredRecord } from "../measure/scorer.ts";
import { createCorpus } from "../score/score.ts";
import { type Content, type Results, wholeResults } from "./content.ts";
import { gather as gatherReviews } from "./reviews.ts";
import { gatherSummaries } from "./summaries.ts";

type Line = Record<string, unknown>;

export interface Kind {
  command: string;
  /** By something that only that command writes. */
  holds(line: Line): boolean;
  gather(results: Results): Promise<Content>;
  /** Its one line is about a whole run. */
  single?: true;
}

const areLists = (...values: unknown[]): boolean => values.every(Array.isArray);

/** The page takes the line as it is. */
function asItIs<Result extends object>(viewsOf: (result: Result) => Omit<PageData, "run">): Kind["gather"] {
  return async (results) => {
    const { items, ...counts } = await wholeResults<Result>(results, []);
    return { ...counts, views: viewsOf(items[0]) };
  };
}

async function gatherScores(scored: Results): Promise<Content> {
  const corpus = createCorpus();
  for await (const { value } of scored.results()) corpus.add(value as ScoredRecord);
  return gatherSummaries({ ...scored, analysis: (name) => (name === "corpus" ? corpus.report() : undefined) });
}

/** `explain` comes before `align run`, since the page takes its parts to be in that order. */
const KINDS: Kind[] = [
  { command: "explain", holds: (line) => areLists(line.decisions, line.sourceTokens), gather: gatherExplanations },
  { command: "ground or cover", holds: (line) => isGrounded(line) || isCovered(line), gather: gatherReviews },
  { command: "align run", holds: (line) => areLists(line.links, line.summaryWords), gather: gatherPairs },
  { command: "compare", holds: (line) => isObject(line.sourceRead) && areLists(line.words), gather: gatherChanges },
  {
    command: "score",
    holds: ({ scores }) => isObject(scores) && Object.values(scores).every(isObject),
    gather: gatherScores,
  },
  { command: "correlate", holds: (line) => "coefficient" in line && "metric" in line, gather: gatherRankings },
  { command: "fit", holds: ({ format }) => format === PREDICTOR_FORMAT, gather: gatherPredictor, single: true },
  {
    command: "align eval",
    holds: (line) => "recordsWithGold" in line && isObject(line.methods),
    gather: gatherAccuracy,
    single: true,
  },
  {
    command: "score for a whole corpus",
    holds: (line) => areLists(line.systems) && "resamples" in line,
    gather: asItIs((systems: PageData["systems"] & object) => ({ systems })),
    single: true,
  },
  {
    command: "faithfulness",
    holds: (line) => areLists(line.settings, line.costs),
    gather: asItIs((faithfulness: PageData["faithfulness"] & object) => ({ faithfulness })),
    single: true,
  },
  {
    command: "trace",
    holds: (line) => areLists(line.corpora, line.phrases),
    gather: asItIs((traced: PageData["traced"] & object) => ({ traced: excerptOf(traced) })),
    single: true,
  },
];

/** Its views add nothing to those of a later command. */
const SUMMARIZED: Kind = {
  command: "summarize",
  holds: (line) => areLists(line.summaryTokens),
  gather: gatherSummaries,
};

export const ALL_KINDS = [...KINDS, SUMMARIZED];

export function kindsOf(line: unknown): Kind[] {
  if (!isObject(line)) return [];
  const kinds = KINDS.filter((kind) => kind.holds(line));
  return kinds.length === 0 && SUMMARIZED.holds(line) ? [SUMMARIZED] : kinds;
}
