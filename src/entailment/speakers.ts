// Who says each line of a transcript, a chat or a thread of messages.
import { groupBy } from "../stats/describe.ts";
import type { Span } from "../text/span.ts";
import { isStopWord } from "../text/word-lists.ts";
import { isRole, type Party } from "./parties.ts";

/** Its role and its name are the same where only one is known. */
export interface Speaker extends Party {
  /** As in "Agent (Priya)". */
  label: string;
}

/** From `start` to `end` of the text, `speaker` has the word. */
export interface Turn extends Span {
  speaker: Speaker;
  /** Where the words begin, after a name and a time on the same line. */
  said: number;
}

const TIME = String.raw`[[(]?(?:[\d/.-]{6,10},?[ T])?\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AaPp][Mm])?[\])]?`;
const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*";
const DAY = String.raw`(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*|(?:\d\d? ${MONTH}|${MONTH} \d\d?)(?:,? \d{4})?|\d{4}-\d\d-\d\d)`;
/** What a log puts before each entry's author. */
const STAMP = `(?:(?:${DAY},? +){0,2}${TIME}|(?:${DAY},? +)?${DAY}(?=,| -)|Comment|Reply),? +(?:- |by |from )?`;
const NAME = String.raw`\p{Lu}[\p{L}\d.'’_-]{0,24}(?: [\p{Lu}\d][\p{L}\d.'’_-]{0,24}){0,3}`;
const HANDLE = String.raw`[\p{L}][\p{L}\d._-]{1,24}`;
const ASIDE = String.raw`(?: +\([^()\n]{1,40}\))?`;
const TURN = new RegExp(
  [
    `^ *(?:From: +"?(?<sender>${NAME})${ASIDE}`,
    `On .{6,50}, (?<quoted>${NAME})(?: <[^>\\n]*>)? wrote:`,
    String.raw`<v(?:\.[\w.-]+)? +(?<voice>[^>\n]{1,80})> *`,
    String.raw`(?:${STAMP})?(?:(?<tagged>#\p{L}+\d*#)|\[(?<bracketed>${NAME})\]) *: *`,
    `${STAMP}(?:<(?<nick>${HANDLE})>|[@(]?(?<timed>${NAME}|${HANDLE})(?:${ASIDE}|(?:, [\\w ]{1,30})?\\)) *:) *`,
    `(?<headed>${NAME})${ASIDE}[ ,-]+${TIME}(?: *: *| *$)`,
    `(?<labelled>${NAME}|agent|customer|user|assistant|speaker[ _]?\\d+)${ASIDE} *:(?: +|$))`,
  ].join("|"),
  "gmu",
);
const FIELDS = /^(To|Cc|Bcc|Subject|Date|Sent|Re|Note|Status|Priority|Time|Attachments?)$/i;
const PERSON = String.raw`(?:(?:Mr|Mrs|Ms|Dr)\.? )?\p{Lu}\p{Ll}+(?: \p{Lu}[\p{L}'-]+)?`;
const INTRODUCTION = new RegExp(
  `\\b[Mm]y name(?:['’]s| is) (${PERSON})|\\b(?:[Tt]his is|speaking (?:to|with)) (${PERSON})(?=[,.]| (?:from|at|with|in|calling) )` +
    `|(${PERSON}) (?:speaking|calling)[,. ]`,
  "u",
);

interface Opening {
  speaker: string;
  /** What follows the speaker in brackets: a name after a role, or a role after a name. */
  aside?: string;
  start: number;
  said: number;
  isSure: boolean;
}

export function findOpenings(text: string): Opening[] {
  return Array.from(text.matchAll(TURN), ({ 0: opening, index, groups = {} }) => {
    const speaker = Object.values(groups).find(Boolean) as string;
    const aside = /^ +\((\p{L}[^()]*)\)/u.exec(opening.slice(opening.indexOf(speaker) + speaker.length))?.[1];
    const said = groups.sender || groups.quoted ? index : index + opening.length;
    return {
      speaker,
      aside,
      start: index,
      said,
      isSure: !groups.labelled || (!!aside && isRole(`${speaker} ${aside}`)),
    };
  }).filter(
    ({ speaker }) =>
      !FIELDS.test(speaker) && !(speaker.length > 1 && isStopWord(speaker.toLowerCase()) && speaker !== "Will"),
  );
}

/** A label such as "Account:" is told from a speaker by occurring only once, unless someone speaks in the first person. */
export function findTurns(text: string): Turn[] {
  const all = findOpenings(text);
  const byLabel = groupBy(all, ({ speaker }) => speaker);
  const speaks = ({ speaker, said, isSure }: Opening): boolean =>
    isSure || byLabel.get(speaker)?.length !== 1 || /^[^\n]*\b(I|[Ww]e|you)\b/.test(text.slice(said, said + 300));
  // Between the turns of a conversation, even one who speaks only once is a speaker.
  const openings = all.filter((each, i) => speaks(each) || (all[i - 1] && speaks(all[i - 1])));
  const speakers = new Map<string, Speaker>();
  return openings.map((opening, i) => {
    const end = openings[i + 1]?.start ?? text.length;
    const { speaker: label, aside, start, said } = opening;
    // "Chair (Bronwen)" may speak again as "Chair" or as "Bronwen", and "Agent (Tom)" may take over from "Agent (Ann)".
    const key = aside && isRole(label) && !isRole(aside) && /^\p{Lu}/u.test(aside) ? aside : label;
    const speaker = speakers.get(key) ?? speakerOf(opening, key, text.slice(said, end));
    speakers.set(key, speaker).set(label, speaker);
    return { speaker, start, said, end };
  });
}

/** One who has only a role may give their name in their first words. */
function speakerOf({ speaker, aside }: Opening, name: string, firstWords: string): Speaker {
  if (aside) return { label: `${speaker} (${aside})`, name, role: name === aside || !isRole(aside) ? speaker : aside };
  const given = isRole(speaker) ? INTRODUCTION.exec(firstWords.slice(0, 200))?.slice(1).find(Boolean) : undefined;
  return { label: given ? `${speaker} (${given})` : speaker, role: speaker, name: given ?? speaker };
}
