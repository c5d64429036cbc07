// Numbers as people write them, so that "£240k" can be compared with "240,000 pounds", and "three years" with "36 months".
import type { Span } from "./span.ts";

export interface Figure extends Span {
  /** Its size, without a sign. "2.400" has two readings, since languages disagree on the point. */
  values: number[];
  /** The place of its last significant digit: 100,000 for "1.4 million". */
  precision: number;
  /** Only if it is written. */
  sign?: "+" | "-";
  /** Whether the words around it stand for a minus, as in "fell by 3%" but not in "fell to 3%". */
  isFall?: boolean;
  /** A currency's symbol, "%", or "pp" for percentage points. Both ends of a range have it. */
  unit?: string;
  /** Without a unit: whether it is plainly a count, and not an amount whose unit goes without saying. */
  isCount?: boolean;
  /** The same length of time in a standard unit, or the same time of day, as a key that equal amounts share. */
  measure?: string;
  /** Whether it is written in words. */
  spelled: boolean;
}

const SMALL = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
  seventeen eighteen nineteen`.split(/\s+/);
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
/** "First" and "second" are mostly not counts. */
const ORDINALS = "third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split(" ");
const NUMBER_WORDS = new Map([
  ...SMALL.map((word, i) => [word, i] as const),
  ...TENS.map((word, i) => [word, 20 + 10 * i] as const),
  ...ORDINALS.map((word, i) => [word, 3 + i] as const),
]);

const SCALES = byWord({
  dozen: 12,
  hundred: 100,
  "k thousand": 1e3,
  "m mn mio million millions millionen millón millones milioni": 1e6,
  "b bn mrd billion milliard milliards milliarde milliarden miliardi": 1e9,
  "tn trillion": 1e12,
});
const UNITS = byWord({
  "$ usd dollar dollars": "$",
  "£ gbp pound pounds": "£",
  "€ eur euro euros": "€",
  "¥ jpy yen": "¥",
  "₹ inr rupee rupees": "₹",
  "% percent pct": "%",
  "pp ppt percentagepoint percentagepoints": "pp",
});
/** Months and days do not convert exactly, so each has its own scale. */
const DURATIONS = byWord<[number, string]>({
  second: [1, "s"],
  "minute min": [60, "s"],
  "hour hr": [3600, "s"],
  day: [86_400, "s"],
  week: [604_800, "s"],
  month: [1, "months"],
  year: [12, "months"],
  decade: [120, "months"],
});

function byWord<Value>(table: Record<string, Value>): Map<string, Value> {
  return new Map(Object.entries(table).flatMap(([words, value]) => words.split(" ").map((word) => [word, value])));
}

const anyOf = (words: Iterable<string>): string =>
  [...words]
    .sort((a, b) => b.length - a.length)
    .join("|")
    .replace("$", "\\$");
const WORD_END = String.raw`(?![\p{L}\p{N}])`;
const NUMBER_WORD = `(?:${anyOf(NUMBER_WORDS.keys())})${WORD_END}`;
const SCALE_WORD = `(?:dozen|hundred|thousand|million|billion|trillion)${WORD_END}`;
const DURATION = `(?:${anyOf(DURATIONS.keys())})`;
const SIGN = String.raw`(?<![\p{L}\p{N}%)]\s?)[-−+]|(?<=\p{L}\s)[-−+]|(?:minus|negative) `;

const FIGURE = new RegExp(
  [
    String.raw`(?<![\p{Script=Latin}\p{N}])(?:`,
    String.raw`(?<hour>\d\d?)(?::(?<minute>\d\d)(?::\d\d)?|(?:\.(?<pointMinute>\d\d))?(?= ?[ap]\.?m${WORD_END}))(?: ?(?<half>[ap])\.?m${WORD_END}|(?!\d))`,
    `|(?<sign>${SIGN})?(?:(?<before>[$£€¥₹]|usd|gbp|eur|jpy|inr) ?)?(?<innerSign>(?<=[$£€¥₹])[-−])?`,
    String.raw`(?:(?<digits>\d{1,3}(?:[\u00a0\u202f\u2009]\d{3})+(?!\d)|\d{1,30}(?:[.,]\d{1,30}){0,9})`,
    `(?: ?(?<scale>${anyOf(SCALES.keys())})${WORD_END})?`,
    `|(?<words>(?:${NUMBER_WORD}|a(?= ${SCALE_WORD}| ${DURATION}${WORD_END})|an(?= hour${WORD_END}))`,
    `(?:(?<=ty)[- ]${NUMBER_WORD}| ${SCALE_WORD}(?:(?: and)? ${NUMBER_WORD})?){0,6}))`,
    String.raw`(?:[ -]?(?<after>%|[€£](?! ?\d)|(?:per cent|percentage[ -]points?|${anyOf([...UNITS.keys()].filter((unit) => unit.length > 1))})${WORD_END}))?`,
    String.raw`(?=(?:\)?[- ](?<duration>${DURATION})s?${WORD_END})?))`,
  ].join(""),
  "giu",
);

const FALL = String.raw`\b(?:f[ae]ll|drop|declin|decreas|down|los[st]|lower|reduc|cut|shr[aiu]nk|deficit|below|less|slip|slump|plung|contract|negative|minus|discount|off\b|overdr|overspen|refund|credit|short|behind|owe|red\b)`;
/** Tested on the words before a figure and after it, with "#" in its place. */
const TOLD_AS_FALL = new RegExp(`${FALL}[^#]*(?<!\\b(?:to|at|from) )#|#(?: \\S+){0,3}? ${FALL}`, "i");
const COUNTED =
  /^ (?!points|this|plus|versus|across|times|thirds|quarters|\w+ths\b)(?:\p{L}{3,}s|people|staff|children|men|women)\b/u;
const RANGE = /^(?: ?[-–] ?| (?:to|and|or) )$/;

export function findFigures(text: string): Figure[] {
  const figures = writtenFigures(text);
  return figures.map((figure, i) => {
    const { start, end, measure } = figure;
    const [before, after] = [text.slice(Math.max(0, start - 80), start), text.slice(end, end + 30)];
    const around = `${before.replaceAll("#", "")}#${after}`;
    const isJoined = (a?: Figure, b?: Figure): boolean => !!a && !!b && RANGE.test(text.slice(a.end, b.start));
    const partner = [i + 1, i - 1].find((k) => isJoined(figures[Math.min(i, k)], figures[Math.max(i, k)])) ?? i;
    const unit = figure.unit ?? (measure || isYear(figure) || COUNTED.test(after) ? undefined : figures[partner].unit);
    const isCount = !unit && !measure && (COUNTED.test(after) || /\bby #(?! (?:points?|pts)\b)/.test(around));
    return { ...figure, unit, isCount, isFall: TOLD_AS_FALL.test(around) };
  });
}

export const isYear = ({ values: [value], unit }: Figure): boolean => !unit && value >= 1800 && value <= 2200;

/** How a claim's figure differs from the source's of the same size, if they cannot mean the same. */
export function clash(claimed: Figure, given: Figure): "currency" | "kind" | "sign" | undefined {
  const [isShare, isGivenShare] = [claimed, given].map(({ unit }) => unit === "%" || unit === "pp");
  if (claimed.unit && given.unit && claimed.unit !== given.unit) return isShare || isGivenShare ? "kind" : "currency";
  if ((claimed.isCount && isGivenShare) || (given.isCount && isShare)) return "kind";
  // "A second" and "a day" are mostly no lengths of time.
  const areLengths = [claimed, given].every(({ measure, values }) => measure?.includes(" ") && values[0] !== 1);
  if (areLengths && claimed.measure !== given.measure) return "kind";
  if ((claimed.sign === "-") === (given.sign === "-")) return undefined;
  const other = claimed.sign === "-" ? given : claimed;
  return other.sign || !other.isFall ? "sign" : undefined;
}

function writtenFigures(text: string): Figure[] {
  return Array.from(text.matchAll(FIGURE), ({ 0: written, index: start, groups = {} }): Figure => {
    const span = { start, end: start + written.length };
    if (groups.hour) return { ...span, ...timeOfDay(groups), spelled: false };
    const { digits, words, scale = "", before, after, duration = "" } = groups;
    const times = SCALES.get(scale.toLowerCase()) ?? 1;
    const readings = digits ? readingsOf(digits) : [spelledValue(words)];
    const values = readings.map((value) => exactly(value * times));
    const unit = UNITS.get((before ?? after ?? "").toLowerCase().replace(/[ -]/, ""));
    // "5m" may be metres.
    if (scale.length === 1 && !unit) values.push(...readings);
    const sign = groups.sign ?? groups.innerSign;
    const [length, standard] = DURATIONS.get(duration.toLowerCase()) ?? [];
    return {
      ...span,
      values,
      precision: precisionOf(values[0]),
      sign: sign === undefined ? undefined : sign === "+" ? "+" : "-",
      unit,
      measure: length ? `${exactly(values[0] * length)} ${standard}` : undefined,
      spelled: !digits,
    };
  });
}

function timeOfDay({
  hour,
  minute,
  pointMinute,
  half,
}: Record<string, string>): Pick<Figure, "values" | "precision" | "measure"> {
  // Without "am" or "pm" the half of the day is unknown, so it is never compared.
  const minutes = minute ?? pointMinute ?? "00";
  return {
    values: half && minutes === "00" ? [Number(hour)] : [],
    precision: 0,
    measure: `${Number(hour) % 12}:${minutes}`,
  };
}

/** English first. A mark that is not followed by three digits cannot part thousands. */
function readingsOf(digits: string): number[] {
  const plain = digits.replace(/\s/g, "");
  const english = /^(\d{1,3}(,\d\d)*(,\d{3})+|\d+)(\.\d+)?$/.test(plain) ? [plain.replaceAll(",", "")] : [];
  const continental = /^(\d{1,3}(\.\d{3})+|\d+)(,\d+)?$/.test(plain)
    ? [plain.replaceAll(".", "").replace(",", ".")]
    : [];
  const readings = [...new Set([...english, ...continental].map(Number))];
  // A version or a date, such as 2.10.1, equals only itself.
  return readings.length > 0 ? readings : [plain.split(/[.,]/).reduce((code, part) => code * 1009 + Number(part), 0)];
}

function spelledValue(words: string): number {
  let [total, group] = [0, 0];
  for (const word of words.toLowerCase().split(/[- ]/)) {
    const scale = SCALES.get(word);
    if (scale === undefined) group += NUMBER_WORDS.get(word) ?? Number(word !== "and");
    else if (scale < 1000) group *= scale;
    else [total, group] = [total + group * scale, 0];
  }
  return total + group;
}

const exactly = (value: number): number => Number(value.toPrecision(14));

function precisionOf(value: number): number {
  const [digits, exponent] = value.toExponential().split("e");
  return 10 ** (Number(exponent) - Math.max(0, digits.length - 2));
}
