// What is known about each word of a summary: the findings by token, gathered by word, and the word overlap.
import { groupBy, sum } from "../stats/describe.ts";
import { type Span, spanAt } from "../text/span.ts";
import { tagWords, UNTAGGED } from "../text/words.ts";
import type { Findings } from "./findings.ts";
import type { ScoredToken, StepScore } from "./likelihoods.ts";
import type { WordLinks } from "./links.ts";
import type { Passage, PassageWord } from "./passage.ts";

/** A summary with its source, and what the models found. */
export interface ScoredSummary {
  source: Passage;
  summary: Passage;
  findings: Findings;
}

export interface WordFacts extends PassageWord {
  /** A Universal POS tag. */
  pos: string;
  isNumber: boolean;
  /** Its place in its sentence, from 0, and the number of words there. */
  place: number;
  sentenceLength: number;
  /** The share of its stems that the source lacks. */
  absent: number;
  /** The source's sentence that overlaps most with the word's own. */
  closest: number;
  /** Whether it is a content word that this sentence has. */
  inClosest: boolean;
  /** Whether it is a content word that its sentence has used before. */
  repeated: boolean;
  tokens: number;
  /** `logProb` is the whole word's, and the rest are of its first token. */
  full: StepScore;
  empty: StepScore;
  lm?: StepScore;
  /** The word's log-probability given only the closest sentence. */
  probe?: number;
  links?: WordLinks;
}

export async function factsOf({ source, summary, findings }: ScoredSummary): Promise<WordFacts[]> {
  const tags = byWord(summary, await tagWords(summary.text));
  const scored = byWord(summary, findings.tokens);
  const probed = findings.probes && byWord(summary, findings.probes);
  const inSource = new Set(source.words.flatMap(({ stems }) => stems));

  return summary.sentences.flatMap(({ words, closest: [closest] }) => {
    const keys = words.map(({ stems }) => stems.join(" "));
    return words.map((word, place): WordFacts => {
      const { index: i, stems, isStopWord } = word;
      const pos = tags[i][0]?.pos ?? UNTAGGED;
      return {
        ...word,
        pos,
        isNumber: pos === "NUM" || /\p{N}/u.test(word.text),
        place,
        sentenceLength: words.length,
        absent: stems.filter((stem) => !inSource.has(stem)).length / (stems.length || 1),
        closest,
        inClosest: !isStopWord && stems.every((stem) => source.sentences[closest].stems.has(stem)),
        repeated: !isStopWord && keys.indexOf(keys[place]) < place,
        tokens: scored[i].length,
        full: wordScore(scored[i], "full"),
        empty: wordScore(scored[i], "empty"),
        lm: scored[i][0].lm && wordScore(scored[i], "lm"),
        probe: probed && sum(probed[i].map(({ logProb }) => logProb)),
        links: findings.links?.[i],
      };
    });
  });
}

/**
 * Each word's tokens, without its punctuation unless that is all it has. A word that starts no token, as when a
 * tokenizer drops its characters, borrows the nearest.
 */
function byWord<Token extends Span>({ text, words }: Passage, tokens: readonly Token[]): Token[][] {
  const groups = groupBy(tokens, ({ start }) => spanAt(words, start));
  return words.map(({ start }, i) => {
    const nearest = spanAt(tokens, start);
    const own = groups.get(i) ?? tokens.slice(nearest, nearest + 1);
    const spelt = own.filter(({ start, end }) => !/^[\p{P}\p{S}]+$/u.test(text.slice(start, end)));
    return spelt.length > 0 ? spelt : own;
  });
}

function wordScore(tokens: readonly ScoredToken[], configuration: "full" | "empty" | "lm"): StepScore {
  const scores = tokens.flatMap((token) => token[configuration] ?? []);
  return { ...scores[0], logProb: sum(scores.map(({ logProb }) => logProb)) };
}
