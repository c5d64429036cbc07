// A summary as a reader takes it: a list of claims, each made to stand alone, and the rest set aside.
import { isEnglish } from "../text/language.ts";
import { type Block, blanked, readLayout, sentencesOf } from "../text/markdown.ts";
import { findReasoning } from "../text/markers.ts";
import type { Span } from "../text/span.ts";
import { joined, type Rewritten, sliced, tidyLine } from "../text/tidy.ts";
import { chatterTail, framingLength, isClause, isGeneric } from "./chatter.ts";
import { withAntecedents } from "./pronouns.ts";

/** A stretch of a summary that is not checked. */
export interface Skipped extends Span {
  kind: "markup" | "citation" | "heading" | "chatter" | "reasoning";
}

/** Its offsets index the summary. */
export interface Statement extends Span {
  /** What a checker reads. Words that were borrowed from a heading, a lead-in or an antecedent have no origin. */
  hypothesis: Rewritten;
}

/** What the source knows, which decides whether a heading says anything new. */
export interface Known {
  hasNewFact(text: string): boolean;
  isName(text: string): boolean;
}

/** A heading or a lead-in, under which the items of a list are read. */
interface LeadIn {
  line: Rewritten;
  indent: number;
  /** Whether it states a fact that no item has yet been checked with. */
  unchecked: boolean;
  /** Whether even a whole sentence needs it, as after "The board denied that:". */
  open: boolean;
}

const WORDY = /[\p{L}\p{N}]/u;
const LABEL = /^([^:.!?"]{1,60}): (?=\S)/;
const FULL_NAME = /^\p{Lu}\S* \p{Lu}/u;
/** As in "Launch delayed by a week", whose first word a tagger takes for a verb. */
const HEADLINE = /^(?!Wh|How)\S+ \p{L}+ed\b/u;
const OPEN_ENDING = /\b(that|if|unless|when|to|not|will|must|may|should|said|says|\w+ed)\s*:$/i;
/** Without an English tagger, a heading of this many words is taken for a statement. */
const LONG_HEADING = 7;

export async function splitClaims(
  summary: string,
  known: Known,
): Promise<{ statements: Statement[]; skipped: Skipped[] }> {
  const reasoning = findReasoning(summary);
  const { plain, blocks, marks } = readLayout(blanked(summary, reasoning, "\n"));
  const english = isEnglish(plain);
  const skipped: Skipped[] = [...marks, ...reasoning.map((span): Skipped => ({ ...span, kind: "reasoning" }))];
  const hypotheses: Rewritten[] = [];
  let heading: LeadIn | undefined;
  let leadIns: LeadIn[] = [];

  const skip = (line: Rewritten, kind: Skipped["kind"]): unknown =>
    line.text && skipped.push({ ...spanOf(line), kind });
  const isSentence = async (text: string): Promise<boolean> =>
    english ? isClause(text) : text.split(" ").length >= LONG_HEADING || /[.。]$/.test(text);
  const statesFact = async (text: string): Promise<boolean> =>
    !isGeneric(text) && (known.hasNewFact(text) || HEADLINE.test(text) || (await isSentence(text)));

  /** Without the chatter or the label that it may open with. */
  async function substanceOf(line: Rewritten): Promise<Rewritten> {
    const tail = chatterTail(line.text);
    const [labelled = "", label] = LABEL.exec(line.text) ?? [];
    let [from, to] = [0, line.text.length];
    if (tail) {
      const text = line.text.slice(tail.start, tail.end);
      const isFact = tail.isOffer ? /[$£€%]/.test(text) && known.hasNewFact(text) : await statesFact(text);
      [from, to] = isFact ? [tail.start, tail.end] : [to, to];
    } else if (label) {
      const mayMatter = known.isName(label) || FULL_NAME.test(label) || (await statesFact(label));
      if (
        isGeneric(label) ||
        (!mayMatter &&
          /\p{Lu}/u.test(line.text[labelled.length]) &&
          (await isSentence(line.text.slice(labelled.length))))
      )
        from = labelled.length;
    }
    skip(sliced(line, 0, line.text.slice(0, from).trimEnd().length), tail ? "chatter" : "heading");
    return sliced(line, from, to);
  }

  async function underLeadIn(line: Rewritten): Promise<Rewritten> {
    const isWhole = line.text.includes(": ") || (await isSentence(line.text));
    const over = leadIns.length > 0 ? leadIns : heading ? [heading] : [];
    const needed = over.filter(({ unchecked, open }) => unchecked || open || !isWhole);
    const parts = needed.flatMap(({ line, unchecked }) => [unchecked ? line : line.text, " "]);
    for (const leadIn of needed) leadIn.unchecked = false;
    return joined(...parts, line);
  }

  for (const [b, block] of blocks.entries()) {
    const isListed = block.kind === "item" || block.kind === "row";
    leadIns = isListed ? leadIns.filter(({ indent }) => indent < block.indent) : [];
    if (block.kind === "heading") heading = undefined;
    const sentences = block.cells
      ? [rowText(plain, block)]
      : sentencesOf(plain, block, english).map((span) => tidyLine(plain, span));
    for (const [s, sentence] of sentences.entries()) {
      if (!WORDY.test(sentence.text)) {
        skip(sentence, "markup");
        continue;
      }
      const line = block.cells ? sentence : await substanceOf(sentence);
      if (!WORDY.test(line.text)) continue;

      const next = s === sentences.length - 1 ? blocks[b + 1] : undefined;
      const hasColon = /[:：]$/.test(line.text);
      const hasItems = (next?.kind === "item" || next?.kind === "row") && (!isListed || next.indent > block.indent);
      const isTitle = hasItems && s === 0 && !/[.!?。]$/.test(line.text);
      if (block.kind !== "heading" && !hasColon && !isTitle) {
        hypotheses.push(isListed && s === 0 ? await underLeadIn(line) : line);
        continue;
      }

      const isFact = await statesFact(line.text);
      const withColon = hasColon ? line : joined(line, ":");
      const leadIn = {
        line: withColon,
        indent: isListed ? block.indent : -1,
        unchecked: isFact && hasColon && hasItems,
        open: isFact && hasColon && OPEN_ENDING.test(line.text),
      };
      if (!isFact) skip(line, "heading");
      else if (!leadIn.unchecked) hypotheses.push(isListed ? await underLeadIn(line) : line);
      if (isGeneric(line.text) || (isFact && !leadIn.unchecked)) continue;
      if (block.kind === "heading" && !isFact) heading = leadIn;
      else if (hasItems) leadIns.push(leadIn);
    }
  }
  const unframed = hypotheses.map((own) => sliced(own, framingLength(own.text)));
  const resolved = english ? withAntecedents(unframed, known.isName) : hypotheses;
  return {
    statements: hypotheses.map((own, i) => ({ ...spanOf(own), hypothesis: resolved[i] })),
    skipped: skipped.sort((a, b) => a.start - b.start),
  };
}

/** Each cell after its column's name. */
export function rowText(plain: string, { cells = [] }: Block): Rewritten {
  const parts = cells.flatMap(({ header, value }, column) => {
    const cell = tidyLine(plain, value);
    const before = isGeneric(header) ? [column === 1 ? ": " : "; ", ""] : ["; ", `${header}: `];
    return WORDY.test(cell.text) ? [...before, cell] : [];
  });
  return joined(...parts.slice(1));
}

function spanOf({ origins }: Rewritten): Span {
  return {
    start: origins.find((origin) => origin >= 0) ?? 0,
    end: (origins.findLast((origin) => origin >= 0) ?? 0) + 1,
  };
}
