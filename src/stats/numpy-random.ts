import type { Random } from "./random.ts";

const WORDS = 624;
const MIDDLE = 397;

/** The numbers of NumPy's `RandomState(seed).random_sample`: the Mersenne Twister of Matsumoto and Nishimura (1998). */
export function numpyRandom(seed: number): Random {
  const state = new Uint32Array(WORDS).fill(seed);
  for (let i = 1; i < WORDS; i++) state[i] = Math.imul(1812433253, state[i - 1] ^ (state[i - 1] >>> 30)) + i;
  let at = 0;

  function nextWord(): number {
    const joined = (state[at] & 0x80000000) | (state[(at + 1) % WORDS] & 0x7fffffff);
    let word = state[(at + MIDDLE) % WORDS] ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0);
    state[at] = word;
    at = (at + 1) % WORDS;
    word ^= word >>> 11;
    word ^= (word << 7) & 0x9d2c5680;
    word ^= (word << 15) & 0xefc60000;
    return word ^ (word >>> 18);
  }
  return () => ((nextWord() >>> 5) * 2 ** 26 + (nextWord() >>> 6)) / 2 ** 53;
}
