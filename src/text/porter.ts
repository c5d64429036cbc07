// Porter's stemmer in the two dialects that ROUGE tools use. Neither is the standard algorithm, so no library fits.

type Step = (word: string) => string;
type Endings = readonly (readonly [ending: string, replacement: string])[];

/** Reads "ending:replacement" pairs, and puts the longest ending first. */
function endings(list: string): Endings {
  return list
    .split(/\s+/)
    .map((rule) => rule.split(":"))
    .map(([ending, replacement = ""]) => [ending, replacement] as const)
    .sort(([a], [b]) => b.length - a.length);
}

const DOUBLE_SUFFIXES = `ational:ate tional:tion enci:ence anci:ance izer:ize bli:ble alli:al entli:ent eli:e ousli:ous
  ization:ize ation:ate ator:ate alism:al iveness:ive fulness:ful ousness:ous aliti:al iviti:ive biliti:ble`;
const LAST_SUFFIXES = "al ance ence er ic able ible ant ement ou ism ate iti ous ive ize";

/** The word as consonants and vowels: "toy" is "cvc". Digits are consonants, and y is a vowel after a consonant. */
function shapeOf(word: string): string {
  let shape = "";
  let last = "v";
  for (const letter of word) {
    last = "aeiou".includes(letter) || (letter === "y" && last === "c") ? "v" : "c";
    shape += last;
  }
  return shape;
}

/** Porter's m: how often a vowel is followed by a consonant. */
const measure = (stem: string): number => shapeOf(stem).split("vc").length - 1;
const hasVowel = (stem: string): boolean => shapeOf(stem).includes("v");

/** Replaces the longest ending if what remains is long enough. No shorter ending is tried. */
function replacing(rules: Endings, leastMeasure: number): Step {
  return (word) => {
    const rule = rules.find(([ending]) => word.endsWith(ending));
    if (!rule) return word;
    const stem = word.slice(0, -rule[0].length);
    return measure(stem) >= leastMeasure ? stem + rule[1] : word;
  };
}

const plural: Step = (word) => (/(sses|ies)$/.test(word) ? word.slice(0, -2) : word.replace(/(?<!s)s$/, ""));

function participle(isShort: (stem: string) => boolean, isDoubled: (stem: string) => boolean): Step {
  return (word) => {
    if (word.endsWith("eed")) return measure(word.slice(0, -3)) > 0 ? word.slice(0, -1) : word;
    const stem = word.replace(/(ed|ing)$/, "");
    if (stem === word || !hasVowel(stem)) return word;
    if (/(at|bl|iz)$/.test(stem)) return `${stem}e`;
    if (isDoubled(stem)) return stem.slice(0, -1);
    return isShort(stem) ? `${stem}e` : stem;
  };
}

const adjective = replacing(endings("icate:ic alize:al iciti:ic ical:ic ative ful ness"), 1);
const ion: Step = (word) => (/[st]ion$/.test(word) && measure(word.slice(0, -3)) > 1 ? word.slice(0, -3) : word);
const orElseIon =
  (step: Step): Step =>
  (word) =>
    word.endsWith("ion") ? ion(word) : step(word);

function finalE(isShort: (stem: string) => boolean): Step {
  return (word) => {
    if (!word.endsWith("e")) return word;
    const stem = word.slice(0, -1);
    const size = measure(stem);
    return size > 1 || (size === 1 && !isShort(stem)) ? stem : word;
  };
}

const finalL: Step = (word) => (word.endsWith("ll") && measure(word) > 1 ? word.slice(0, -1) : word);
const inTurn =
  (...steps: Step[]): Step =>
  (word) =>
    steps.reduce((stem, step) => step(stem), word);

const isShortInPerl = (stem: string): boolean => /^c+vc$/.test(shapeOf(stem)) && !/[wxy]$/.test(stem);

/** ROUGE-1.5.5's dialect, whose fourth step can remove three endings: "agreement" gives "agreem". */
export const perlStem: Step = inTurn(
  plural,
  participle(isShortInPerl, (stem) => /([^aeiouylsz])\1$/.test(stem)),
  (word) => (word.endsWith("y") && hasVowel(word.slice(0, -1)) ? `${word.slice(0, -1)}i` : word),
  replacing(endings(`${DOUBLE_SUFFIXES} logi:log`), 1),
  adjective,
  replacing(endings(LAST_SUFFIXES), 2),
  replacing(endings("ment"), 2),
  orElseIon(replacing(endings("ent"), 2)),
  finalE(isShortInPerl),
  finalL,
);

const NLTK_ANSWERS = new Map(
  endings(`skies:sky dying:die lying:lie tying:tie innings:inning outings:outing cannings:canning news:news howe:howe
    inning:inning outing:outing canning:canning proceed:proceed exceed:exceed succeed:succeed`),
);

const isShortInNltk = (stem: string): boolean => isShortInPerl(stem) || shapeOf(stem) === "vc";
const nltkParticiple = participle(isShortInNltk, (stem) => /([^lsz])\1$/.test(stem) && shapeOf(stem).endsWith("c"));
const nltkDoubleSuffix = replacing(endings(`${DOUBLE_SUFFIXES} fulli:ful`), 1);

const nltkSteps = inTurn(
  (word) => (/^.ies$/.test(word) ? word.slice(0, -1) : plural(word)),
  (word) => (word.endsWith("ied") ? word.slice(0, word.length === 4 ? -1 : -2) : nltkParticiple(word)),
  (word) => (/..y$/.test(word) && shapeOf(word).at(-2) === "c" ? `${word.slice(0, -1)}i` : word),
  replacing(endings("alli:al"), 1),
  (word) => (word.endsWith("logi") && measure(word.slice(0, -3)) > 0 ? word.slice(0, -1) : nltkDoubleSuffix(word)),
  adjective,
  orElseIon(replacing(endings(`${LAST_SUFFIXES} ment ent`), 2)),
  finalE(isShortInNltk),
  finalL,
);

/** NLTK's default dialect, which rouge-score uses. */
export const nltkStem: Step = (word) => NLTK_ANSWERS.get(word) ?? nltkSteps(word);
