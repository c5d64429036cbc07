// Results of ground, cover and explain that are written by hand, so that what a page should mark is known.
import { MARKUP } from "./browser.ts";

export function spanOf(text, part) {
  const start = text.indexOf(part);
  if (start < 0) throw new Error(`"${part}" is not in the text.`);
  return { start, end: start + part.length };
}

export const [STOPS, REPAIRS] = ["The ferry ⛴️🙂 stops on Sunday.", "Repairs take three weeks."];
const FIRST = `${STOPS}\n${"Nothing else happens.\n".repeat(60).trim()}`;
const SECOND = `${MARKUP}\n${REPAIRS}`;
export const SOURCE = `${FIRST}\n\n${SECOND}`;
const DOCUMENTS = [FIRST, SECOND].map((part) => spanOf(SOURCE, part));

const CLAIMS = [
  ["The ferry stops 🙂 soon.", "supported", 0.1, [STOPS]],
  ["Repairs take nine weeks.", "contradicted", 0.9, [REPAIRS]],
  [`Nobody minds ${MARKUP}`, "unsupported", 0.7, []],
];
const SUMMARY = `Here it is:\n\n- ${CLAIMS[0][0]} [1]\n- ${CLAIMS[1][0]}\n\n${CLAIMS[2][0]}`;
const THREE = { kind: "related", ...spanOf(SOURCE, "three"), sentence: spanOf(SOURCE, REPAIRS) };
const DOUBTED = {
  nine: { risk: 0.9, evidence: THREE, reason: "the source has another number here" },
  minds: { risk: 0.7, evidence: null, reason: "the source does not have it" },
};

export const CHECKED = {
  ...{ source: SOURCE, documents: DOCUMENTS, summary: SUMMARY, risk: 0.9, truncated: false },
  words: [...SUMMARY.matchAll(/\S+/g)].map(({ 0: text, index: start }) => ({
    ...{ text, start, end: start + text.length },
    ...(DOUBTED[text] ?? { risk: 0, evidence: null, reason: "it passes" }),
  })),
  claims: CLAIMS.map(([text, verdict, risk, evidence]) => ({
    ...{ ...spanOf(SUMMARY, text), verdict, risk },
    evidence: evidence.map((sentence) => spanOf(SOURCE, sentence)),
  })),
  skipped: [
    { ...spanOf(SUMMARY, "Here it is:"), kind: "chatter" },
    { ...spanOf(SUMMARY, "[1]"), kind: "citation" },
  ],
};

export const COVERED = {
  ...{ summary: SUMMARY, coverage: 0.4, factsFrom: "keyFacts" },
  facts: [
    { text: MARKUP, weight: 1, presence: 0.2, evidence: [] },
    { text: "The ferry stops.", weight: 1, presence: 0.9, evidence: [spanOf(SUMMARY, CLAIMS[0][0])] },
    { text: "Lambs go unsold.", weight: 1, presence: 0.1, evidence: [] },
  ],
};

const SENTENCES = SOURCE.split(/\n+/).length;
const scoresAt = (scores) => Array.from({ length: SENTENCES }, (_, i) => scores[i] ?? 0);
const WRITTEN = "Ferry stops. Repairs begin.";

/** Every token is CT. The source speaks against "stops.". */
const DECISIONS = {
  Ferry: { sentenceP: scoresAt({ 0: 0.8 }) },
  "stops.": { p: { full: 0.02, empty: 0.4, lm: 0.3 }, sentenceP: scoresAt({ 3: 0.001 }) },
  Repairs: { sentenceP: scoresAt({ [SENTENCES - 1]: 0.7 }) },
  "begin.": {},
};

export const EXPLAINED = {
  ...{ source: SOURCE, documents: DOCUMENTS, summary: WRITTEN, truncated: false, sourceTokens: [] },
  sentences: [...SOURCE.matchAll(/.+/g)].map(({ 0: line, index: start }) => ({ start, end: start + line.length })),
  decisions: Object.entries(DECISIONS).map(([text, fields], token) => ({
    ...{ token, text, ...spanOf(WRITTEN, text), pos: "NOUN", mode: "CT" },
    ...{ p: { full: 0.9, empty: 0.1, lm: 0.2 }, distance: { lm: 1.9, empty: 1.9 }, ...fields },
  })),
  citations: [
    { ...spanOf(WRITTEN, "Ferry stops."), scores: scoresAt({ 1: 0.05, 2: -3 }) },
    { ...spanOf(WRITTEN, "Repairs begin."), scores: scoresAt({ 0: 2, 1: 0.5, [SENTENCES - 1]: 10 }) },
  ],
};

/** Whether an element can be seen, within the box that scrolls it and within the window. */
export const isInSight = (locator) =>
  locator.evaluate((element) => {
    const [own, box] = [element, element.closest(".scroller")].map((each) => each.getBoundingClientRect());
    return own.top >= Math.max(0, box.top) - 1 && own.bottom <= Math.min(innerHeight, box.bottom) + 1;
  });

export const notices = (page) => page.locator("main > .notice").allTextContents();
