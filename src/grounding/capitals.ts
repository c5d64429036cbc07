// A summary's own capitals are thrown away and replaced by the source's, so that no figure can depend on them.
import { type Span, spanAt } from "../text/span.ts";
import { lowerCase, tagWords } from "../text/words.ts";

const LETTERS = /\p{L}[\p{L}\p{M}]*/gu;

/** Gives a lower-cased text its capitals back. */
export type Capitalizer = (text: string, sentences: readonly Span[]) => string;

/** Writes each word as the source does beside the same neighbour, or else as it most often does. */
export async function capitalizerFrom(source: string, sentences: readonly Span[]): Promise<Capitalizer> {
  const tagged = await tagWords(source);
  const counts = new Map<string, Map<string, number>>();
  for (const { form, start, keys, opens } of runsOf(source, sentences)) {
    // The capital that opens a sentence says nothing, unless the word is a name.
    const isOrdinary = /^\p{Lu}\p{Ll}*$/u.test(form) && tagged[spanAt(tagged, start)]?.pos !== "PROPN";
    if (opens && isOrdinary) continue;
    for (const key of keys) {
      const forms = counts.get(key) ?? new Map<string, number>();
      counts.set(key, forms.set(form, (forms.get(form) ?? 0) + 1));
    }
  }
  return (text, ownSentences) => {
    const written = runsOf(text, ownSentences).map(({ form, keys, opens }) => {
      const forms = keys.map((key) => counts.get(key)).find(Boolean);
      const usual = forms ? [...forms].reduce((best, each) => (each[1] > best[1] ? each : best))[0] : form;
      return opens || usual === "i" ? capitalized(usual) : usual;
    });
    let next = 0;
    return text.replace(LETTERS, () => written[next++]);
  };
}

/** Each run of letters, with the keys that look it up: after its neighbour, before its neighbour, and alone. */
function runsOf(
  text: string,
  sentences: readonly Span[],
): { form: string; start: number; keys: string[]; opens: boolean }[] {
  const runs = [...text.matchAll(LETTERS)];
  const lower = runs.map(([form]) => lowerCase(form));
  return runs.map(({ 0: form, index: start }, i) => {
    const opening = sentences[spanAt(sentences, start)].start;
    return {
      form,
      start,
      keys: [`${lower[i - 1]}>${lower[i]}`, `${lower[i]}<${lower[i + 1]}`, lower[i]],
      opens: (runs[i - 1]?.index ?? -1) < opening && !/\p{N}/u.test(text.slice(opening, start)),
    };
  });
}

function capitalized(word: string): string {
  const first = word[0].toUpperCase();
  return first.length === 1 ? first + word.slice(1) : word;
}
