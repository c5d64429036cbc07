// Where in the source each summary word may have come from, by `align`'s methods and by the model's embeddings.
import { combined } from "../align/combined.ts";
import { rowsFor } from "../align/methods.ts";
import { createTask, type Rows, type RowsOf, rowWith, type Task } from "../align/task.ts";
import type { PlacedToken } from "../checkpoint/tokenizer.ts";
import type { CanEmbed, Model } from "../models/capabilities.ts";
import type { Frame } from "../models/frame.ts";
import type { Progress } from "../observer.ts";
import { topIndices } from "../stats/describe.ts";
import { rowOf } from "../tensor/array.ts";
import { closestSentences } from "./closest.ts";
import { type Passage, stemsBySentence, wordsBySentence } from "./passage.ts";

/** The aligner was tuned on pairs of sentences, so each summary sentence is aligned to only this many of the source. */
const SENTENCES_ALIGNED = 3;

/** The source word that a method weighs most. */
export interface Choice {
  /** An index into the source's words. */
  word: number;
  weight: number;
}

export interface WordLinks {
  /** By the `combined` aligner, which may also say that the word links nowhere. */
  aligned: Choice;
  attended: Choice;
  /** By the cosine of the two words' mean input embeddings. */
  similar: Choice;
}

/** For each summary, each word's links. */
export async function linkWords(
  model: Task["model"] & CanEmbed,
  source: { passage: Passage; frame: Frame },
  summaries: readonly { passage: Passage; tokens: PlacedToken[] }[],
  progress: Progress,
): Promise<WordLinks[][]> {
  const { frame, passage: article } = source;
  const [closest, sourceSentences] = [closestSentences(article, SENTENCES_ALIGNED), wordsBySentence(article)];
  const links: WordLinks[][] = [];
  const similar = new Map<string, Choice>();
  let sourceVectors: Float32Array[] | undefined;
  for (const { passage, tokens } of summaries) {
    const task = createTask(model, { text: article.text, frame }, { text: passage.text, tokens });
    sourceVectors ??= await wordVectors(model, frame.ids.slice(frame.content.start, frame.content.end), task.columns);
    const vectors = await wordVectors(model, task.summary, task.rows);
    const rowsOf = rowsFor(task);
    const attended = await rowsOf("attention");
    const stems = stemsBySentence(passage);
    const found: WordLinks[] = [];
    for (const [sentence, own] of wordsBySentence(passage).entries()) {
      const candidates = closest(stems[sentence])
        .toSorted((a, b) => a - b)
        .flatMap((each) => sourceSentences[each]);
      const beliefs = await alignWithin(task, rowsOf, own, candidates);
      for (const [i, word] of own.entries()) {
        const { text } = passage.words[word];
        if (!similar.has(text)) similar.set(text, heaviest(sourceVectors.map((other) => dot(vectors[word], other))));
        const { word: column, weight } = heaviest(beliefs[i].weights);
        found[word] = {
          aligned: { word: candidates[column], weight },
          attended: heaviest(attended[word].weights),
          similar: similar.get(text) as Choice,
        };
      }
    }
    progress(links.push(found) / summaries.length);
  }
  return links;
}

/** The `combined` aligner over some words of each side. A word that the model did not read has no attention. */
function alignWithin(task: Task, rowsOf: RowsOf, summaryWords: number[], sourceWords: number[]): Promise<Rows> {
  const narrowed = {
    ...task,
    summaryWords: summaryWords.map((word) => task.summaryWords[word]),
    sourceWords: sourceWords.map((word) => task.sourceWords[word]),
    columns: sourceWords.map((word) => task.columns[word] ?? []),
  };
  return combined(narrowed, async (method) => {
    const rows = await rowsOf(method);
    return summaryWords.map((row) => rowWith(sourceWords.map((word) => rows[row].weights[word] ?? 0)));
  });
}

/** Each word's mean embedding, at unit length. Punctuation is left out, unless it is all that the word has. */
async function wordVectors(
  model: Model & CanEmbed,
  ids: readonly number[],
  words: readonly number[][],
): Promise<Float32Array[]> {
  const embeddings = await model.embeddings(ids);
  return words.map((tokens) => {
    const spelt = tokens.filter((token) => /[\p{L}\p{N}]/u.test(model.tokenizer.spell(ids[token])));
    const total = new Float32Array(embeddings.shape[1]);
    for (const token of spelt.length > 0 ? spelt : tokens) {
      const row = rowOf(embeddings, token);
      for (let i = 0; i < total.length; i++) total[i] += row[i];
    }
    const length = Math.sqrt(dot(total, total)) || 1;
    return total.map((value) => value / length);
  });
}

function heaviest(weights: readonly number[]): Choice {
  const [word] = topIndices(weights, 1);
  return { word, weight: weights[word] };
}

function dot(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}
