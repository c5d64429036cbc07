// Usage: node fuzz-child.mjs PARSER FOLDER. Feeds a parser seeded mutations of good files, and prints the tally.
// It runs apart from the tests, so that a hang or a flood of memory can be caught from outside.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { indexPytorch } from "../../dist/checkpoint/pytorch.js";
import { indexSafetensors } from "../../dist/checkpoint/safetensors.js";
import { SumscopeError } from "../../dist/errors.js";
import { readRecords } from "../../dist/records/read.js";
import { readListConfig, readSummaryFile, readXmlConfig } from "../../dist/records/rouge-files.js";
import { seededRandom } from "../../dist/stats/random.js";

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 1500);
const random = seededRandom(Number(process.env.FUZZ_SEED ?? 1));

const fixtures = (folder, pattern) => {
  const path = fileURLToPath(new URL(`../fixtures/${folder}`, import.meta.url));
  return readdirSync(path)
    .filter((name) => pattern.test(name))
    .map((name) => [name, readFileSync(join(path, name))]);
};

async function readAll(path) {
  for await (const { record, error } of readRecords(path, { humanColumns: [], onWarning() {} })) {
    if (error) throw error;
    JSON.stringify(record);
  }
}

const PARSERS = {
  pickle: { seeds: fixtures("weights", /^(fp32|protocol|call).*\.bin$/), parse: indexPytorch },
  safetensors: { seeds: fixtures("weights", /\.safetensors$/), parse: indexSafetensors },
  rouge: {
    seeds: [...fixtures("rouge/perl-job", /\.(xml|txt)$/), ...fixtures("rouge/perl-job/see/models", /^1\./)],
    parse(path) {
      if (path.endsWith(".html"))
        return ["SEE", "ISI", "SPL"].map((format) => readSummaryFile(path, format, "", () => {}));
      return path.endsWith(".xml") ? readXmlConfig(path) : readListConfig(path, "SPL", "1");
    },
  },
  records: {
    seeds: fixtures("tables", /\.(csv|tsv|txt|jsonl?)$/).flatMap(([name, bytes]) => [
      [name, bytes],
      ["bare", bytes],
      ["packed.gz", gzipSync(bytes)],
    ]),
    parse: readAll,
  },
};

const below = (count) => Math.floor(random() * count);
const pick = (items) => items[below(items.length)];
const TOKENS = [
  '"',
  "'",
  "\\",
  "[",
  "{",
  "}",
  "]",
  "(",
  "<",
  "&",
  ",",
  ";",
  "\t",
  "\r",
  "\n",
  "\0",
  " ",
  "9",
  "\xff",
  "1e999",
  "null",
  "__proto__",
];

const MUTATIONS = [
  (bytes, at) => Buffer.from(bytes).fill(below(256), at, Math.min(bytes.length, at + 1)),
  (bytes, at) => Buffer.from(bytes).fill(pick([0, 0x7f, 0xff]), at, Math.min(bytes.length, at + pick([2, 4, 8]))),
  (bytes, at) => bytes.subarray(0, at),
  (bytes, at) => spliced(bytes, at, below(20), Buffer.alloc(0)),
  (bytes, at) => spliced(bytes, at, 0, bytes.subarray(below(bytes.length)).subarray(0, below(200))),
  (bytes, at) => spliced(bytes, at, below(2), Buffer.from(pick(TOKENS), "latin1")),
  (bytes, at) => spliced(bytes, at, 0, Buffer.from(pick(TOKENS).repeat(pick([3, 100, 100, 30_000])), "latin1")),
];

function spliced(bytes, at, removed, added) {
  return Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]);
}

const [name, folder] = process.argv.slice(2);
const tally = { accepted: 0, refused: 0, faults: [] };
for (let round = 0; round < ROUNDS; round++) {
  let [file, bytes] = pick(PARSERS[name].seeds);
  for (let edits = 1 + below(3); edits > 0; edits--) bytes = pick(MUTATIONS)(bytes, below(bytes.length));
  writeFileSync(join(folder, file), bytes);
  try {
    await PARSERS[name].parse(join(folder, file));
    tally.accepted++;
  } catch (error) {
    if (error instanceof SumscopeError) tally.refused++;
    else tally.faults.push(`round ${round}, ${file}: ${error.stack}`);
  }
}
console.log(JSON.stringify({ ...tally, peakMegabytes: process.resourceUsage().maxRSS / 1024 }));
