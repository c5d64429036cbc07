// The sentences that can overturn another, and so are read with it: an offer's reply, an exception, a retraction.
import { sum } from "../stats/describe.ts";
import type { SourceIndex } from "./source-index.ts";

/** A question, an offer, a request or a proposal. */
const AWAITS_REPLY =
  /[?？]|\b(?:(?:I|we|you) (?:can|could|should|might|would|need|want|suggest|propose|recommend|think)|(?:I|we)['’]d|let['’]s|how about|what if|please|offer)\b/i;
const ANSWERS =
  /^\W*(?:(?:oh|well|hmm|um|uh)\W+)?(?:yes|yeah|yep|no|nope|not|sure|ok(?:ay)?|fine|agreed|done|deal|right|correct|exactly|go (?:on|ahead)|sounds|that|I['’]d rather|I['’]m afraid)\b/i;
const QUALIFIES = /^\W*(?:but|however|except|unless|only|provided|otherwise|although|though|if not|sorry|no)\b/i;
const RETRACTS =
  /\b(?:correction|corrected|retract|withdr[ae]w|amend|supersed|notwithstanding|no longer|instead|after all|turn(?:s|ed) out|mis(?:read|spoke|take|heard)|(?:was|were|got (?:that|it)) wrong|(?:scratch|scrap|ignore|disregard|forget|strike) (?:that|my|what|the)|take (?:that|it) back|second thoughts?|change of plans?|changed (?:my|our) minds?|never mind|I meant|make (?:that|it)|update:)/i;
/** In conversation these retract too, if they are on the same subject. */
const MAY_RETRACT = /\b(?:sorry|actually|wait|hang on|hold on|in fact|cancel|moved|postpon|not|never)|n['’]t\b/i;
/** A header's line or a greeting, with which a message opens. */
const OPENS_MESSAGE = /^(?:(?:From|To|Cc|Subject|Date|Sent):|(?:Hi|Hello|Dear)\b.{0,30}$)/;

/** In sentences: how far a reply is looked for, its length, and how far a retraction need not name its subject. */
const REACH = { turn: 12, reply: 2, unnamedRetraction: 4 };
/** The share of a sentence's words, by rarity, that a distant retraction must repeat, after each kind of cue. */
const SAME_SUBJECT = { sure: 0.1, unsure: 0.25 };
const MOST_RETRACTIONS = 2;

/** Indices into the source's sentences, the most telling first. */
export function contextOf(source: SourceIndex, i: number): number[] {
  const { sentences, said } = source;
  const qualifiers = sentences[i + 1] && QUALIFIES.test(said(i + 1)) ? [i + 1] : [];
  return [...replyTo(source, i), ...promptOf(source, i), ...qualifiers, ...retractionsOf(source, i)];
}

export const isRetracted = (source: SourceIndex, i: number): boolean =>
  retractionsOf(source, i).some((k) => RETRACTS.test(source.said(k)));

function replyTo({ sentences, said }: SourceIndex, i: number): number[] {
  const { turn } = sentences[i];
  const later = sentences.slice(i + 1, i + 1 + REACH.turn).map((_, k) => i + 1 + k);
  const others = later.filter((k) => sentences[k].turn?.speaker !== turn?.speaker && !OPENS_MESSAGE.test(said(k)));
  const [first] = others;
  if (!turn || first === undefined) return [];
  const isAnswered = AWAITS_REPLY.test(said(i)) || (first <= i + 2 && ANSWERS.test(said(first)));
  const reply = isAnswered
    ? others.filter((k) => sentences[k].turn === sentences[first].turn).slice(0, REACH.reply)
    : [];
  // A counter-offer has a reply of its own.
  const last = reply.at(-1) ?? i;
  return last > i && said(last).endsWith("?") && sentences[last + 1] ? [...reply, last + 1] : reply;
}

/** What a turn's first words answer. */
function promptOf({ sentences, said }: SourceIndex, i: number): number[] {
  const first = [i, i - 1].find((k) => k > 0 && sentences[k].turn !== sentences[k - 1].turn);
  return first && (ANSWERS.test(said(first)) || AWAITS_REPLY.test(said(first - 1))) ? [first - 1, first] : [];
}

/** Each with the sentence after it, which often says what holds instead. */
function retractionsOf(source: SourceIndex, i: number): number[] {
  const { sentences, said, holding, rarity } = source;
  const subject = sentences[i].terms.filter(({ isContent }) => isContent);
  const shareIn = (k: number): number =>
    sum(subject.filter(({ keys }) => sentences[k]?.keys.has(keys[0])).map(rarity)) / (sum(subject.map(rarity)) || 1);
  const near = Array.from({ length: REACH.unnamedRetraction }, (_, k) => i + 1 + k);
  const candidates = new Set([...near, ...subject.flatMap(holding).flatMap((k) => [k, k - 1])]);
  const scored = [...candidates].flatMap((k) => {
    if (k <= i || !sentences[k]) return [];
    if (RETRACTS.test(said(k))) {
      const share = Math.max(shareIn(k), shareIn(k + 1));
      return share > SAME_SUBJECT.sure || near.includes(k) ? { k, score: 1 + share } : [];
    }
    const share = sentences[k].turn && MAY_RETRACT.test(said(k)) ? shareIn(k) : 0;
    return share > SAME_SUBJECT.unsure ? { k, score: share } : [];
  });
  return scored
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_RETRACTIONS)
    .flatMap(({ k }) => [k, ...(sentences[k + 1]?.turn === sentences[k].turn ? [k + 1] : [])]);
}
