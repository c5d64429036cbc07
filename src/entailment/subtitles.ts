// WebVTT and SRT cut speech wherever the screen is full. A reader joins it again.
import { parse } from "@plussub/srt-vtt-parser";
import { spansOf } from "../text/span.ts";
import { joinedAll, type Rewritten, replaced, sliced, stretchOf } from "../text/tidy.ts";
import { findOpenings } from "./speakers.ts";
import type { Moment } from "./times.ts";

const TIMING = /^(?:\d+:)?\d\d:\d\d([.,])\d{3} +--> /m;
/** Any tag but a voice's, a placing such as `{\an8}`, and the mark that some captions put before a new speaker. */
const STYLING = /<(?!v[ .])\/?[\w.: -]{1,40}>|(?<=&)amp;|\{\\[^}]{1,20}\}|^(?:>>|&gt;&gt;|- ?(?=\p{Lu})) */gu;
const NEW_VOICE = /^(?:>>|&gt;&gt;|- ?\p{Lu})/u;
const CLOSED = /[.!?…。！？]["'”’)]*$/;

/** The speech of a text in either format, with a line for each turn. The moments' spans index that speech. */
export function readSubtitles(text: string): { speech: Rewritten; moments: Moment[] } | undefined {
  const first = TIMING.exec(text);
  const cues = first && cuesOf(`${first[1] === "." ? "WEBVTT\n\n" : ""}${text.slice(first.index)}`);
  if (!cues) return undefined;
  // What stands before the format's header, or before the first cue's number.
  const title = text.slice(0, first.index).replace(/\ufeff?WEBVTT[\s\S]*|(?<!.).{1,80}\r?\n$/, "");
  const parts: (Rewritten | string)[] = [stretchOf(text, { start: 0, end: title.length })];
  const moments: Moment[] = [];
  let [read, length] = [first.index, title.length];
  let last = { speaker: "", words: "" };

  for (const cue of cues) {
    const [start, from] = [length, text.indexOf(cue.text, text.indexOf("\n", text.indexOf("-->", read)))];
    read = from + cue.text.length;
    for (const span of spansOf(cue.text, /\S.*\S|\S/g)) {
      const given = stretchOf(text, { start: from + span.start, end: from + span.end });
      const line = replaced(given, STYLING, "");
      const { speaker = "", said = 0 } = findOpenings(line.text)[0] ?? {};
      const words = line.text.slice(said).trim();
      // Rolling captions show each line twice.
      if (!words || TIMING.test(words) || (words === last.words && !speaker)) continue;
      const goesOn = speaker ? speaker === last.speaker && !CLOSED.test(last.words) : !NEW_VOICE.test(given.text);
      const own = goesOn ? sliced(line, said) : line;
      parts.push(goesOn && last.words ? " " : "\n", own);
      length += 1 + own.text.length;
      last = { speaker: speaker || last.speaker, words };
    }
    moments.push({ start, end: length, from: cue.from / 1000, to: cue.to / 1000 });
  }
  return { speech: joinedAll(parts), moments };
}

/** A text that only quotes a cue's timing is no subtitle file. */
function cuesOf(text: string): ReturnType<typeof parse>["entries"] | undefined {
  try {
    return parse(text).entries;
  } catch {
    return undefined;
  }
}
