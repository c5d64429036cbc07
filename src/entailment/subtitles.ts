// WebVTT and SRT cut speech wherever the screen is full. A reader joins it again.
import { parse } from "@plussub/srt-vtt-parser";
import { type Span, spansOf } from "../text/span.ts";
import { joinedAll, type Rewritten, replaced, sliced, stretchOf } from "../text/tidy.ts";
import { findOpenings } from "./speakers.ts";
import type { Moment } from "./times.ts";

const TIMING = /^(?:\d+:)?\d\d:\d\d([.,])\d{3} +--> /m;
/** A line of spaces ends a block as an empty one does, except after a timing, where rolling captions have one. */
const BLOCK = /^.*\S.*(?:\r?\n.*\S.*|(?<=-->.*)\r?\n.+)*/gm;
const UNSPOKEN = /^\ufeff?(?:WEBVTT|NOTE|STYLE|REGION)\b/;
/** Any tag but a voice's, a placing such as `{\an8}`, and the mark that some captions put before a new speaker. */
const STYLING = /<(?!v[ .])\/?[\w.: -]{1,40}>|(?<=&)amp;|\{\\[^}]{1,20}\}|^(?:>>|&gt;&gt;|- ?(?=\p{Lu})) */gu;
const NEW_VOICE = /^(?:>>|&gt;&gt;|- ?\p{Lu})/u;
const CLOSED = /[.!?…。！？]["'”’)]*$/;

/** The speech of a text that has cues, with a line for each turn. The moments' spans index that speech. */
export function readSubtitles(text: string): { speech: Rewritten; moments: Moment[] } | undefined {
  if (!TIMING.test(text)) return undefined;
  const parts: (Rewritten | string)[] = [];
  const moments: Moment[] = [];
  let length = 0;
  let last = { speaker: "", words: "" };

  function add(joint: string, line: Rewritten): void {
    parts.push(joint, line);
    length += joint.length + line.text.length;
  }

  function addSpoken(given: Rewritten): void {
    const line = replaced(given, STYLING, "");
    const { speaker = "", said = 0 } = findOpenings(line.text)[0] ?? {};
    const words = line.text.slice(said).trim();
    // Rolling captions show each line twice.
    if (!words || (words === last.words && !speaker)) return;
    const goesOn = speaker ? speaker === last.speaker && !CLOSED.test(last.words) : !NEW_VOICE.test(given.text);
    add(goesOn && last.words ? " " : "\n", goesOn ? sliced(line, said) : line);
    last = { speaker: speaker || last.speaker, words };
  }

  // Block by block, since a source may be several files, or have other text beside its cues.
  for (const block of spansOf(text, BLOCK)) {
    const cues = cuesIn(text, block);
    if (cues.length === 0 && !UNSPOKEN.test(text.slice(block.start, block.end))) {
      add("\n\n", stretchOf(text, block));
      last = { speaker: "", words: "" };
    }
    for (const { lines, from, to } of cues) {
      const start = length;
      for (const line of lines) addSpoken(stretchOf(text, line));
      moments.push({ start, end: length, from, to });
    }
  }
  return { speech: joinedAll(parts), moments };
}

/** The parser gives no offsets, so each cue's words are looked up after its timing. */
function cuesIn(text: string, block: Span): { lines: Span[]; from: number; to: number }[] {
  const own = text.slice(block.start, block.end);
  const mark = TIMING.exec(own)?.[1];
  if (!mark) return [];
  let read = 0;
  try {
    return parse(`${mark === "." ? "WEBVTT\n\n" : ""}${own}\n`).entries.map(
      (cue: { text: string; from: number; to: number }) => {
        const at = own.indexOf(cue.text, own.indexOf("\n", own.indexOf("-->", read)));
        read = at + cue.text.length;
        const shift = block.start + at;
        const lines = spansOf(cue.text, /\S.*\S|\S/g).map(({ start, end }) => ({
          start: shift + start,
          end: shift + end,
        }));
        return { lines, from: cue.from / 1000, to: cue.to / 1000 };
      },
    );
  } catch {
    // It only quotes a timing.
    return [];
  }
}
