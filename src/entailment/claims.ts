// A summary as a reader takes it: a list of claims, each made to stand alone, and the rest set aside.
import { isEnglish } from "../text/language.ts";
import { type Block, blanked, isListed, readLayout, sentencesOf } from "../text/markdown.ts";
import { findReasoning } from "../text/markers.ts";
import type { Span } from "../text/span.ts";
import { joined, type Rewritten, replaced, sliced, tidyLine } from "../text/tidy.ts";
import { chatterTail, framingLength } from "./chatter.ts";
import { findCitations } from "./citations.ts";
import { headingRules, isGeneric, type Known } from "./headings.ts";
import { endsOpen, LeadIns } from "./lead-ins.ts";
import { withAntecedents } from "./pronouns.ts";

/** A stretch of a summary that is not checked. */
export interface Skipped extends Span {
  kind: "markup" | "citation" | "heading" | "chatter" | "reasoning";
}

/** Its offsets index the summary. */
export interface Statement extends Span {
  /** What a checker reads. Words that were borrowed from a heading, a lead-in or an antecedent have no origin. */
  hypothesis: Rewritten;
  /** Whether it is a heading with no verb or value, which may assert something or only name a subject. */
  isTitle: boolean;
}

const WORDY = /[\p{L}\p{N}]/u;

export async function splitClaims(
  summary: string,
  known: Known,
): Promise<{ statements: Statement[]; skipped: Skipped[] }> {
  const reasoning = findReasoning(summary);
  const answer = blanked(summary, reasoning, "\n");
  const citations = findCitations(answer, known);
  const { plain, blocks, marks } = readLayout(blanked(answer, citations));
  const english = isEnglish(plain);
  const { isSentence, mayAssert, idleLabelLength, isDataRow, isTelling } = headingRules(known, english);
  const skipped: Skipped[] = [
    ...marks,
    ...citations.map((span): Skipped => ({ ...span, kind: "citation" })),
    ...reasoning.map((span): Skipped => ({ ...span, kind: "reasoning" })),
  ];
  const claims: Rewritten[] = [];
  const titles = new Set<Rewritten>();
  const leadIns = new LeadIns();

  function skip(line: Rewritten, kind: Skipped["kind"]): void {
    if (line.text) skipped.push({ ...spanOf(sliced(line, 0, line.text.trimEnd().length)), kind });
  }

  async function claim(line: Rewritten, opensItem: boolean): Promise<void> {
    claims.push(opensItem ? leadIns.read(line, line.text.includes(": ") || (await isSentence(line.text))) : line);
  }

  /** Without the chatter or the label that it may open with. */
  async function substanceOf(line: Rewritten): Promise<Rewritten> {
    const tail = chatterTail(line.text, isTelling);
    if (!tail) {
      const start = await idleLabelLength(line.text);
      skip(sliced(line, 0, start), "heading");
      return sliced(line, start);
    }
    const rest = sliced(line, tail.start, tail.end);
    // "Hope this helps, and let me know if you need more" is chatter twice.
    const isChatter = tail.start > 0 && rest.text !== "" && chatterTail(rest.text, isTelling);
    const isIdle = !isChatter && !tail.isClause && !(await mayAssert(rest.text));
    skip(isIdle ? line : sliced(line, 0, tail.start), "chatter");
    return isIdle ? joined() : isChatter ? substanceOf(rest) : rest;
  }

  /** A heading, or a line that ends in a colon or stands over a list. */
  async function readHeading(line: Rewritten, block: Block, hasItems: boolean): Promise<void> {
    // The colon of a JSON key stands where its closing quotation mark did.
    const isKey = summary[spanOf(line).end - 1] === '"' && line.text.endsWith(":");
    const asserts = !isKey && (await mayAssert(line.text));
    const isSubject = !asserts || !(line.text.includes(": ") || (await isSentence(line.text)) || endsOpen(line.text));
    if (!isSubject && hasItems && /[:：]$/.test(line.text)) return leadIns.add(line, block, true);
    if (asserts) await claim(isSubject ? replaced(line, /[:：]$/g, "") : line, isListed(block));
    else skip(line, "heading");
    if (asserts && isSubject) titles.add(claims[claims.length - 1]);
    if (isSubject && !isGeneric(line.text) && (hasItems || block.kind === "heading")) leadIns.add(line, block, false);
  }

  /** Columns' names are read with each row. If they turn out to be a key and its value, the table has none. */
  async function readHeader(header: Block, later: readonly Block[]): Promise<void> {
    const line = rowText(plain, header);
    const cells = (header.cells ?? []).map(({ value }) => tidyLine(plain, value).text);
    if (!(await isDataRow(cells))) return skip(tidyLine(plain, header), "heading");
    await claim(line, true);
    for (const { kind, cells = [] } of later) {
      if (kind !== "row") break;
      for (const cell of cells) cell.header = "";
    }
  }

  for (const [b, block] of blocks.entries()) {
    leadIns.enter(block);
    if (block.kind === "header") {
      await readHeader(block, blocks.slice(b + 1));
      continue;
    }
    const sentences = block.cells
      ? [rowText(plain, block)]
      : sentencesOf(plain, block, english).map((span) => tidyLine(plain, span));
    for (const [s, sentence] of sentences.entries()) {
      const line = block.cells ? sentence : await substanceOf(sentence);
      const next = s === sentences.length - 1 ? blocks[b + 1] : undefined;
      const hasItems = next !== undefined && isListed(next) && (!isListed(block) || next.indent > block.indent);
      const isTitle = hasItems && s === 0 && !/[.!?。]$/.test(line.text);
      if (!WORDY.test(line.text)) skip(line, "markup");
      else if (block.kind === "heading" || isTitle || /[:：]$/.test(line.text))
        await readHeading(line, block, hasItems);
      else await claim(line, isListed(block) && s === 0);
    }
  }

  const all = [...claims, ...leadIns.unchecked].sort((a, b) => spanOf(a).start - spanOf(b).start);
  const hypotheses = english
    ? withAntecedents(
        all.map((own) => sliced(own, framingLength(own.text))),
        known.isName,
      )
    : all;
  return {
    statements: all.map((own, i) => ({ ...spanOf(own), hypothesis: hypotheses[i], isTitle: titles.has(own) })),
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
