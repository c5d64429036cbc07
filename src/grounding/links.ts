// Where in the source each summary word may have come from, by `align`'s methods and by the model's embeddings.
import { combined } from "../align/combined.ts";
import { rowsFor } from "../align/methods.ts";
import { createTask, type Rows, type RowsOf, rowWith, type Task } from "../align/task.ts";
import type { PlacedToken } from "../checkpoint/tokenizer.ts";
import type { CanEmbed, Model } from "../models/capabilities.ts";
import type { Frame } from "../models/frame.ts";
import type { Progress } from "../observer.ts";
import { topIndices } from "../stats/describe.ts";
import { addScaled, rowOf } from "../tensor/array.ts";
import type { Passage, PassageWord } from "./passage.ts";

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
  const links: WordLinks[][] = [];
  const similar = new Map<string, Choice>();
  let sourceVectors: Float32Array[] | undefined;
  for (const { passage, tokens } of summaries) {
    const task = createTask(model, { text: article.text, frame }, { text: passage.text, tokens });
    sourceVectors ??= await wordVectors(model, frame.ids.slice(frame.content.start, frame.content.end), task.columns);
    const vectors = await wordVectors(model, task.summary, task.rows);
    const rowsOf = rowsFor(task);
    const attended = await rowsOf("attention");
    const found: WordLinks[] = [];
    for (const { words, closest } of passage.sentences) {
      const candidates = article.words.filter(({ sentence }) => closest.includes(sentence));
      const beliefs = await alignWithin(task, rowsOf, words, candidates);
      for (const [i, { index: word, text }] of words.entries()) {
        if (!similar.has(text)) similar.set(text, heaviest(sourceVectors.map((other) => dot(vectors[word], other))));
        const { word: column, weight } = heaviest(beliefs[i].weights);
        found[word] = {
          aligned: { word: candidates[column].index, weight },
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
function alignWithin(
  task: Task,
  rowsOf: RowsOf,
  summaryWords: PassageWord[],
  sourceWords: PassageWord[],
): Promise<Rows> {
  const columns = sourceWords.map(({ index }) => task.columns[index] ?? []);
  return combined({ ...task, summaryWords, sourceWords, columns }, async (method) => {
    const rows = await rowsOf(method);
    return summaryWords.map((word) => rowWith(sourceWords.map(({ index }) => rows[word.index].weights[index] ?? 0)));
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
    for (const token of spelt.length > 0 ? spelt : tokens) addScaled(total, rowOf(embeddings, token), 1);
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
