import { align, loadEncoder } from "../../dist/index.js";
import { readHumanLinks } from "../align-models.mjs";
import { asDocuments } from "../contextual.mjs";
import { runPeer } from "../python.mjs";
import { printTable, THREADS, timed } from "../support.mjs";

export const about = "the speed of the method contextual, beside SimAlign's on the same pairs";
export const needsData = true;

/** Of each set. */
const PAIRS = Number(process.env.BENCH_PAIRS ?? 100);

export async function run({ data }) {
  const [rte, edinburgh] = await Promise.all(["msr-rte", "edinburgh"].map((set) => readHumanLinks(data, "odd", set)));
  const records = [rte, edinburgh].flatMap((set) => set.slice(0, PAIRS));
  const documents = asDocuments(rte);
  const long = { source: documents.map(({ source }) => source).join(""), reference: documents.at(-1).reference };

  const pairs = records.map(({ source, reference }) => [source, reference]);
  const peer = runPeer("simalign", "simalign_links.py", { pairs, matchings: "a", threads: THREADS });
  const rate = (seconds) => (records.length / seconds).toFixed(1);
  const rows = [["SimAlign, Argmax", rate(peer.seconds), rate(peer.cpuSeconds), "", ""]];
  for (const precision of ["float32", "int8"]) {
    const encoder = await loadEncoder(undefined, { precision, threads: THREADS });
    await align(encoder, records[0]);
    const [short, whole] = [await timeOf(encoder, records), await timeOf(encoder, [long])];
    await encoder.dispose();
    const times = `${whole.seconds.toFixed(1)} (${whole.cpuSeconds.toFixed(1)} of CPU)`;
    const ratio = (peer.seconds / short.seconds).toFixed(2);
    rows.push([`contextual, ${precision}`, rate(short.seconds), rate(short.cpuSeconds), ratio, times]);
  }
  const [read, written] = [long.source, long.reference].map((text) => text.match(/\S+/g).length);
  const heading = `${records.length} pairs, ${THREADS} threads`;
  const longHeading = `Seconds for ${written} words against ${read}`;
  printTable([[heading, "Pairs a second", "A CPU second", "Times SimAlign's speed", longHeading], ...rows]);
}

async function timeOf(encoder, records) {
  const before = process.cpuUsage();
  const { seconds } = await timed(async () => {
    for (const record of records) await align(encoder, record);
  });
  const { user, system } = process.cpuUsage(before);
  return { seconds, cpuSeconds: (user + system) / 1e6 };
}
