// What summarizers write besides the summary: marks between its sentences, and their reasoning.
import { type Span, spansOf } from "./span.ts";

/** `<t>` and `<s>` come from versions of CNN/DailyMail, `<S>` from PubMed, `<n>` from PEGASUS, `<q>` from BertSum, `[X_SEP]` from ProphetNet. */
const SENTENCE_MARKERS = /(?:<\/?[tnqsS]>|\[X_SEP\])(?:\s*(?:<\/?[tnqsS]>|\[X_SEP\]))*/g;
/** A chat template's opening of the answer, with its role, and then any token that a decoder has left in. */
const SPECIAL_TOKEN = new RegExp(
  [
    String.raw`(?:<\|im_start\|>|<\|start_header_id\|>|<start_of_turn>)(?:assistant|model)\b`,
    String.raw`<[|｜][\w▁]{1,30}[|｜]>`,
    String.raw`<(?:pad|bos|eos|sep|cls|end_of_turn|extra_id_\d+)>`,
    String.raw`\[(?:PAD|CLS|SEP|BOS|EOS|/?INST)\]`,
  ]
    .map((token) => ` ?${token} ?`)
    .join("|"),
  "g",
);
const REASONING_TAG = /<(\/?)(?:think|thinking|thought|reasoning)>|\[(\/?)THINK\]/gi;

/** Each run of markers that stands for a break between sentences, such as `</t> <t>`. */
export function findSentenceMarkers(text: string): Span[] {
  return spansOf(text, SENTENCE_MARKERS);
}

export function withoutSpecialTokens(text: string): string {
  const rest = text.replace(SPECIAL_TOKEN, " ");
  return rest === text ? text : rest.trim();
}

/**
 * Each block of reasoning, such as `<think>...</think>`, with its tags. The first may lack its opening tag, which some
 * chat templates write into the prompt. One that opens the text may lack its closing tag, when the model was cut off.
 */
export function findReasoning(text: string): Span[] {
  const blocks: Span[] = [];
  let opened: number | undefined;
  for (const { 0: tag, 1: slash, 2: bracketedSlash, index } of text.matchAll(REASONING_TAG)) {
    const end = index + tag.length;
    // A tag in backquotes is being talked about.
    if (text[index - 1] === "`" && text[end] === "`") continue;
    if (!(slash || bracketedSlash)) opened ??= index;
    else if (opened !== undefined || blocks.length === 0) {
      blocks.push({ start: opened ?? 0, end });
      opened = undefined;
    }
  }
  if (opened !== undefined && !text.slice(0, opened).trim()) blocks.push({ start: opened, end: text.length });
  return blocks;
}

/** What is left of a text without some spans, which are in order: each remaining stretch, trimmed, on its own line. */
export function breakLinesAt(text: string, spans: readonly Span[]): string {
  if (spans.length === 0) return text;
  return [...spans, { start: text.length }]
    .map(({ start }, i) => text.slice(spans[i - 1]?.end ?? 0, start).trim())
    .filter(Boolean)
    .join("\n");
}
