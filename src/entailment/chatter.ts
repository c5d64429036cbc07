// What a chat model says about its summary, as opposed to what it says about the source.
import type { Span } from "../text/span.ts";

const TEXT = "(?:article|text|document|passage|story|news|source|transcript|content|summary|piece)s?";
const DIGEST =
  "(?:summary|summaries|overview|recap|rundown|breakdown|synopsis|digest|version|gist|takeaways|highlights|points|notes|json|output)";
const LENGTH = String.raw`(?:(?:with)?in |under |of |about |exactly |less than |fewer than )*[\w-]+[ -](?:words?|sentences?|bullets?|bullet points?|paragraphs?)(?: or (?:less|fewer))?`;

const GREETING =
  /^(?:sure(?: thing)?|certainly|of course|absolutely|ok(?:ay)?|alright|got it|no problem|(?:great|good) question|hi|hello)\s*(?:[!.,:]+\s*|$)/i;
const PRESENTING = new RegExp(
  String.raw`^(?:based on [^,]{0,40}, )?(?:(?:here|below|the following|this)(?:'s| is| are)|I(?:'ve| have|'ll| will) \w+|(?:a |the )?(?:\w+ )?(?=${DIGEST} of))` +
    String.raw`[\w\s',-]{0,60}?\b${DIGEST}\b(?: for your \w+(?=:)| (?:of|on|for|from|about))?`,
  "i",
);
/** What stands around a preamble's subject, as in "the article about" and "in 50 words:". */
const TAIL_OPENING = new RegExp(
  `^(?:[\\s,:]+|(?:the|this|your|provided|given|news|${TEXT})(?= ${TEXT}|,| (?:about|on|provided|given|you|in|within))\\b` +
    `|${TEXT}\\b|provided|you \\w+|${LENGTH}|(?:about|on|how|why|what)(?= ))*`,
  "i",
);
const TAIL_CLOSING = new RegExp(`(?:[ ,(]+${LENGTH}\\)?\\.?)?[\\s:]*$`, "i");
/** Only the opening words. What follows them may still assert something. */
const OFFERING = new RegExp(
  [
    "^(?:I )?hope (?:this|that|it|you)\\b",
    "^(?=(?:if|should) you [^,]{0,100},? (?:please |just )?(?:let me know|feel free|just ask))",
    "^(?:please |just )?(?:let me know|feel free to (?:ask|reach|let)|just ask)\\b",
    "^(?:(?:would|do) you (?:like|want|need)|want me to|shall I|is there anything|anything else)\\b(?=.*\\?$)",
    "^(?:if you(?:'d| would)? (?:like|want|need)[^,]{0,30}, )?I(?: can(?: also)?|'d be (?:happy|glad) to|'m (?:happy|glad) to) (?:help|provide|expand|shorten|summari[sz]e|make|turn|rewrite|add|give)\\b",
    "^happy to help\\b",
    `^\\(?(?:word count: ?\\d+(?: words)?|\\d+ words)\\)?\\.?$`,
    `^\\(?(?:note: )?(?:this|the(?: above)?) summary (?:above )?(?:is ${LENGTH}|is based|has been|was|(?=covers|captures|focuses|omits|leaves))`,
    "^(?:here|below)(?:'s| is| are) (?:what|it)\\b(?=.*:$)|^here you go\\b",
  ].join("|"),
  "i",
);
/** After an offer's opening, these lead to its subject or to another clause. */
const LEADS_ON =
  /(?:(?:[,;:(—–]| -|\b(?:about|regarding|concerning|on|of|why|how|that|because|since|given|now|after|before|but|as|which|who|covers|captures|omits|leaves out|and(?= (?:remember|note|don't|(?:\S+ ){1,3}(?:is|are|was|were|has|had|will) )))\b)\s*)+(?:(?:and|but|also|remember|note|keep in mind|don't forget|by the way|that)\b[ ,:]*)*/i;
const CONJUNCTION = /\b(?:because|since|now|after|before|but|which|who)\b/i;
/** Words that tie a sentence to the summary or to the last sentence, and that a source cannot support. */
const FRAMING = new RegExp(
  "^(?:(?:in (?:summary|short|brief|conclusion|addition)|overall|to sum up|to summari[sz]e|additionally|also|furthermore|moreover|finally|lastly|however|meanwhile|" +
    `(?:according to|based on) the (?:provided |given )?${TEXT}),\\s+|` +
    `(?:the|this) (?:news )?${TEXT} (?:also )?\\w+s (?:by \\w+ing |the fact )?(?:that|how)\\s+)+(?=.*\\w)`,
  "i",
);

interface Tail extends Span {
  /** Whether a conjunction shows it to be one. A tagger often takes the verb in "the engineer visits" for a noun. */
  isClause: boolean;
}

export const framingLength = (sentence: string): number => FRAMING.exec(sentence)?.[0].length ?? 0;

/**
 * If a sentence opens as chatter, the stretch at its end that may still say something of the source, as "the flood" does
 * in "Here is a summary of the flood:". It starts sooner if `isTelling` finds a name or an amount before it.
 */
export function chatterTail(sentence: string, isTelling: (words: string) => boolean): Tail | undefined {
  const greeted = GREETING.exec(sentence)?.[0].length ?? 0;
  const rest = sentence.slice(greeted);
  // "This is the latest version." is a claim.
  const presented = /summar|:$/i.test(rest) ? PRESENTING.exec(rest) : null;
  const opening = presented ?? OFFERING.exec(rest);
  if (rest && !opening) return undefined;
  const opened = greeted + (opening?.[0].length ?? 0);
  const tail = sentence.slice(opened);
  const end = sentence.length - (TAIL_CLOSING.exec(tail.slice(-80))?.[0].length ?? 0);
  const lead = (presented ? TAIL_OPENING : LEADS_ON).exec(tail);
  const start = Math.min(end, lead ? opened + lead.index + lead[0].length : end);
  const isClause = CONJUNCTION.test(lead?.[0] ?? "") && sentence.slice(start, end).split(" ").length > 3;
  return { start: isTelling(sentence.slice(greeted, start)) ? greeted : start, end, isClause };
}
