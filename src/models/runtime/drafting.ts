// A decoder's step is spent on reading its weights, so a dozen rows cost little more than one. Summaries copy, so the
// spare rows go to the tokens that follow in the source (prompt lookup, Saxena 2023). Where the search then takes
// those, it needs no step. It is given the same scores either way.
import type { Stepper } from "./search.ts";

type Ids = readonly number[];

/** Beyond this, a step takes longer with each row. */
const ROWS_PER_STEP = 12;

/** The same stepper, which runs ahead of the search along the source, to sequences of less than `maxLength`. */
export function drafting(model: Stepper, source: Ids, maxLength: number): Stepper {
  /** The token of each row, as the search numbers them. */
  const asked: number[] = [];
  /** By its tokens, each sequence's rows as the model numbers them. */
  const rows = new Map<string, Ids>();
  let rowCount = 0;
  // Of the model's latest step.
  let states = new Map<string, Float32Array>();
  let scores: Map<Float32Array, Float32Array> | undefined;

  async function step(sequences: readonly Ids[]): Promise<void> {
    const continuations = sequences.map((tokens) => {
      const after = rows.get(`${tokens.slice(0, -1)}`) ?? [];
      rows.set(`${tokens}`, [...after, rowCount++]);
      return { token: tokens[tokens.length - 1], after };
    });
    states = new Map((await model.advance(continuations)).map((state, i) => [`${sequences[i]}`, state]));
    scores = undefined;
  }

  return {
    context: model.context,

    async advance(continuations) {
      asked.push(...continuations.map(({ token }) => token));
      const wanted = continuations.map(({ token, after }) => [...after.map((row) => asked[row]), token]);
      const foreseen = wanted.every((tokens) => states.has(`${tokens}`));
      if (!foreseen) await step([...wanted, ...draftsAfter(wanted, source, maxLength)]);
      return wanted.map((tokens) => states.get(`${tokens}`) as Float32Array);
    },

    async scores(wanted, raw) {
      const all = [...states.values()];
      scores ??= new Map((await model.scores(all, raw)).map((row, i) => [all[i], row]));
      return wanted.map((state) => scores?.get(state) as Float32Array);
    },
  };
}

/** Each sequence with one more token, with two, and so on. A step is saved only if every beam's draft is right. */
function draftsAfter(sequences: readonly Ids[], source: Ids, maxLength: number): Ids[] {
  const longest = Math.max(...sequences.map(({ length }) => length));
  const beams = sequences.filter(({ length }) => length === longest);
  const guesses = beams.map((tokens) => continuationIn(source, tokens));
  const room = Math.min(Math.floor(ROWS_PER_STEP / beams.length) - 1, maxLength - 1 - longest);
  const depth = Math.max(0, Math.min(room, ...guesses.map(({ length }) => length)));
  return beams.flatMap((tokens, i) =>
    Array.from({ length: depth }, (_, k) => [...tokens, ...guesses[i].slice(0, k + 1)]),
  );
}

/** What follows the longest end of `tokens` that is in the source. A copy is trusted for as long as it has lasted. */
function continuationIn(source: Ids, tokens: Ids): Ids {
  let [next, copied] = [0, 0];
  for (let end = 1; end < source.length; end++) {
    let length = 0;
    while (length < end && source[end - 1 - length] === tokens[tokens.length - 1 - length]) length++;
    if (length > copied) [next, copied] = [end, length];
  }
  return source.slice(next, next + copied);
}
