// A step of a search feeds a few rows, and spends its time waiting for the weights to come from memory. Some more rows
// cost little, and summaries copy. So each call also computes the tokens that would follow if the beams went on copying
// the source, and steps that take those need no call (prompt lookup, Saxena 2023). The search's choices are unchanged.
import type { Stepper } from "./search.ts";

/** The rows of one call, shared among the beams. Beyond this many, the arithmetic takes longer than the wait. */
const MOST_ROWS = 16;

/** A sequence of tokens, and its last one's row in the decoder. */
interface Prefix {
  tokens: readonly number[];
  /** The decoder's rows for all of `tokens`. */
  rows: readonly number[];
  longer: Map<number, Prefix>;
  state?: Float32Array;
}

/** The same model, which runs ahead along `source`, to sequences of at most `maxLength` tokens. */
export function lookingAhead(model: Stepper, source: readonly number[], maxLength: number): Stepper {
  const empty: Prefix = { tokens: [], rows: [], longer: new Map() };
  /** By the search's own numbers of rows. */
  const taken: Prefix[] = [];
  let rowCount = 0;
  let guessed: Float32Array[] = [];
  let scored = new Map<Float32Array, Float32Array>();
  const stateOf = ({ state }: Prefix): Float32Array => state as Float32Array;

  return {
    async advance(rows) {
      const unfed: Prefix[] = [];
      function extend({ tokens, rows, longer }: Prefix, token: number): Prefix {
        const known = longer.get(token);
        if (known) return known;
        const prefix = { tokens: [...tokens, token], rows: [...rows, rowCount++], longer: new Map() };
        longer.set(token, prefix);
        unfed.push(prefix);
        return prefix;
      }
      for (const { token, after } of rows) taken.push(extend(taken[after[after.length - 1]] ?? empty, token));
      const asked = taken.slice(-rows.length);
      if (unfed.length === 0) return asked.map(stateOf);

      const beams = asked.filter(({ tokens }) => tokens.length === asked[asked.length - 1].tokens.length);
      const ahead = beams.flatMap((beam) => {
        const most = Math.min(Math.floor(MOST_ROWS / beams.length), maxLength - beam.tokens.length) - 1;
        let last = beam;
        return nextIn(source, beam.tokens, most).map((token) => (last = extend(last, token)));
      });
      const states = await model.advance(
        unfed.map(({ tokens, rows }) => ({ token: tokens[tokens.length - 1], after: rows.slice(0, -1) })),
      );
      for (const [i, prefix] of unfed.entries()) prefix.state = states[i];
      guessed = ahead.map(stateOf);
      return asked.map(stateOf);
    },

    async scores(states, raw) {
      if (!states.every((state) => scored.has(state))) {
        const wanted = [...states, ...guessed];
        scored = new Map([...scored].filter(([state]) => wanted.includes(state)));
        const missing = wanted.filter((state) => !scored.has(state));
        for (const [i, row] of (await model.scores(missing, raw)).entries()) scored.set(missing[i], row);
      }
      return states.map((state) => scored.get(state) as Float32Array);
    },
  };
}

/** What follows the longest end of `tokens` that the source has. The longer that end, the further it is trusted. */
function nextIn(source: readonly number[], tokens: readonly number[], most: number): number[] {
  let [longest, next] = [0, 0];
  for (let end = 1; end < source.length; end++) {
    let length = 0;
    while (length < Math.min(end, tokens.length) && source[end - 1 - length] === tokens[tokens.length - 1 - length])
      length++;
    if (length > longest) [longest, next] = [length, end];
  }
  return source.slice(next, next + Math.max(0, Math.min(most, longest)));
}
