// A decoder's step is spent on reading its weights, so a dozen rows cost little more than one. Summaries copy, so the
// spare rows go to the tokens that follow in the source (prompt lookup, Saxena 2023). Where the search then takes
// those, it needs no step. It is given the same scores either way.
import type { Ids } from "../frame.ts";
import type { NextScores } from "./search.ts";

/** Beyond this, a step takes longer with each row. */
const ROWS_PER_STEP = 12;

/** The same scores, from a model that runs ahead of the search along the source, to less than `maxLength` tokens. */
export function drafting(next: NextScores, source: Ids, maxLength: number): NextScores {
  let latest = new Map<string, Float32Array>();
  return async (wanted, raw) => {
    if (!wanted.every((tokens) => latest.has(`${tokens}`))) {
      const all = [...wanted, ...draftsAfter(wanted, source, maxLength)];
      latest = new Map((await next(all, raw)).map((scores, i) => [`${all[i]}`, scores]));
    }
    return wanted.map((tokens) => latest.get(`${tokens}`) as Float32Array);
  };
}

/** Each sequence with one more token, with two, and so on. A step is saved only if every beam's draft is right. */
function draftsAfter(beams: readonly Ids[], source: Ids, maxLength: number): Ids[] {
  const guesses = beams.map((tokens) => continuationIn(source, tokens));
  const room = Math.min(Math.floor(ROWS_PER_STEP / beams.length) - 1, maxLength - 1 - beams[0].length);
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
