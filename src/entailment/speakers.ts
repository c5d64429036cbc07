// Who says each line of a transcript, a chat or a thread of messages.
import type { Span } from "../text/span.ts";
import { isStopWord } from "../text/word-lists.ts";

/** From `start` to `end` of the text, `speaker` has the word. */
export interface Turn extends Span {
  speaker: string;
  /** Where the words begin, after a name and a time on the same line. */
  said: number;
}

const TIME = String.raw`[[(]?(?:[\d/.-]{6,10},?[ T])?\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AaPp][Mm])?[\])]?`;
const NAME = String.raw`\p{Lu}[\p{L}\d.'’_-]{0,24}(?: [\p{Lu}\d][\p{L}\d.'’_-]{0,24}){0,3}`;
const HANDLE = String.raw`[\p{L}][\p{L}\d._-]{1,24}`;
const ROLE = String.raw`(?: +\([^()\n]{1,40}\))?`;
const TURN = new RegExp(
  [
    `^ *(?:From: +"?(?<sender>${NAME})`,
    `On .{6,50}, (?<quoted>${NAME})(?: <[^>\\n]*>)? wrote:`,
    `${TIME} +(?:- )?(?:<(?<nick>${HANDLE})>|@?(?<timed>${NAME}|${HANDLE})${ROLE} *:) *`,
    `(?<headed>${NAME})${ROLE}[ ,-]+${TIME}(?: *: *| *$)`,
    `(?<labelled>${NAME})${ROLE} *:(?: +|$))`,
  ].join("|"),
  "gmu",
);
const FIELDS = /^(To|Cc|Bcc|Subject|Date|Sent|Re|Note|Status|Priority|Time|Attachments?)$/i;

/** A label such as "Account:" is told from a speaker by occurring only once, unless someone speaks in the first person. */
export function findTurns(text: string): Turn[] {
  const openings = Array.from(text.matchAll(TURN), ({ 0: opening, index, groups = {} }) => ({
    speaker: Object.values(groups).find(Boolean) as string,
    start: index,
    said: groups.sender || groups.quoted ? index : index + opening.length,
    isSure: !groups.labelled,
  })).filter(
    ({ speaker }) =>
      !FIELDS.test(speaker) && !(speaker.length > 1 && isStopWord(speaker.toLowerCase()) && speaker !== "Will"),
  );
  const counts = new Map<string, number>();
  for (const { speaker } of openings) counts.set(speaker, (counts.get(speaker) ?? 0) + 1);
  const turns = openings.filter(
    ({ speaker, said, isSure }) =>
      isSure || counts.get(speaker) !== 1 || /^[^\n]*\b(I|[Ww]e|you)\b/.test(text.slice(said, said + 300)),
  );
  return turns.map(({ speaker, start, said }, i) => ({
    speaker,
    start,
    said,
    end: turns[i + 1]?.start ?? text.length,
  }));
}
