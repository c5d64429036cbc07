// Writes what bench/train_checker.py learns from: labelled claims beside the passages that `ground` would show, each with
// its states below the layers that are trained. It takes 3 GB, and resumes.
// Usage: npm run build && node bench/make-checker-lessons.mjs DATA OUT ROUND [SET...]
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { loadChecker } from "../dist/entailment/checker.js";
import { groupBy } from "../dist/stats/describe.js";
import { seededRandom, shuffled } from "../dist/stats/random.js";
import { spanAt } from "../dist/text/span.js";
import { splitWords } from "../dist/text/words.js";
import { partsOf, readRows, recordsOf, trusted } from "./claims.mjs";
import { THREADS } from "./support.mjs";

const BASE = "MoritzLaurer/deberta-v3-large-zeroshot-v2.0@cf44676c28ba7312e5c5f8f8d2c22b3e0c9cdae2";
const FROZEN_LAYERS = 16;
/** Sound claims outnumber RAGTruth's errors by 15 to 1. */
const SOUND_RAGTRUTH_EVERY = 3;
/** Errors that only overstate the source are neither. */
const KINDS = {
  neutral: /Baseless|invented/,
  contradiction:
    /Conflict|Intrinsic|speaker|swap|list|refused|retracted|negation|cost|sarcasm|number|date|name|unit|percent|sign|reversed/,
};

const [data, out, round, ...chosen] = process.argv.slice(2);
const WORKPLACE = `workplace-train-${round}`;
const checker = await loadChecker(BASE, { precision: "int8", threads: THREADS });
const { encoder } = checker;
const listening = { ...checker, judge: async (pairs) => pairs.map((pair) => ({ pair, doubt: 0, tokens: [] })) };
mkdirSync(out, { recursive: true });

for (const set of chosen.length > 0 ? chosen : [WORKPLACE, "ragtruth", "bump", "defacto", "cg2c"]) {
  const records = await recordsOf(data, set, Number(round));
  const corrections = records.flatMap(({ corrected, ...record }) =>
    corrected ? { ...record, summary: corrected, human: { faithful: 1 } } : [],
  );
  // The later round's claims join facts already.
  const joined = set === "workplace-train-1" ? [...groupBy(records, ({ topic }) => topic).values()].flatMap(joins) : [];
  for (const row of trusted(await readRows(listening, [...records, ...corrections, ...joined]))) {
    // Without marks, there is no telling which of several claims is wrong.
    if (!row.marks && partsOf(row).length > 1) continue;
    for (const part of partsOf(row)) await write(set, row, part);
  }
}

/** Four sentences of two claims each, since summaries join facts. In two of them, one half is wrong. */
function joins(records) {
  const random = seededRandom(crc32(records[0].topic));
  const sentences = shuffled(records, random).filter(({ summary }) => /^[^:|]+\.$/.test(summary));
  const [wrong, sound] = [0, 1].map((label) => sentences.filter(({ human }) => human.faithful === label));
  const pairs = [sound.slice(0, 2), sound.slice(2, 4), [sound[4], wrong[0]], [wrong[1], sound[5]]];
  return pairs.flatMap(([first, second]) => {
    if (!first || !second) return [];
    const opening = first.summary.slice(0, -1) + shuffled([", and ", ", while ", "; ", " and "], random)[0];
    const rest = second.summary.replace(/^(The|An?|It|He|She|They|There|Both|No|All)\b/, (word) => word.toLowerCase());
    const moved = second.unsupported.map(({ start, end, type }) => ({
      start: opening.length + start,
      end: opening.length + end,
      type,
    }));
    const unsupported = [...first.unsupported, ...moved];
    return { ...first, summary: opening + rest, system: "joined", unsupported };
  });
}

async function write(set, { record, marks }, { last: { pair, hypothesis }, words }) {
  const isWrong = marks ? words.some(({ index }) => marks[index]) : true;
  if (set === "ragtruth" && !isWrong && crc32(pair.hypothesis) % SOUND_RAGTRUTH_EVERY !== round - 1) return;
  const file = join(out, `${set}-${createHash("sha1").update(JSON.stringify(pair)).digest("hex").slice(0, 16)}`);
  const input = encoder.tokenize(pair.premise, pair.hypothesis);
  if (!existsSync(`${file}.json`)) {
    const [{ states }] = await encoder.run([input], { layers: [FROZEN_LAYERS] });
    writeFileSync(`${file}.f32`, states[0].data);
  }
  const all = splitWords(record.summary);
  const origins = hypothesis.origins.filter((origin) => origin >= 0);
  const lesson = {
    set: set === WORKPLACE ? "workplace" : set,
    topic: record.topic,
    style: record.system,
    label: isWrong ? kindOf(record, origins[0], origins.at(-1)) : "entailment",
    firstOfClaim: input.tokens[1][0].position,
    marks: marks && input.tokens[1].map(({ end }) => Number(marks[spanAt(all, hypothesis.origins[end - 1])] ?? false)),
  };
  writeFileSync(`${file}.json`, JSON.stringify(lesson));
}

function kindOf({ unsupported = [], error_type = "", human }, from, to) {
  if (human.extrinsicError && !human.intrinsicError) return "neutral";
  const types = unsupported.filter(({ start, end }) => start <= to && from < end).map(({ type }) => type);
  return Object.keys(KINDS).find((kind) => KINDS[kind].test([error_type, ...types])) ?? "either";
}
