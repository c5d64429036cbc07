// A source within a prompt, within a chat template. Special tokens come from those two alone, never from the source.
import type { ChatTemplate } from "../../checkpoint/chat-template.ts";
import type { Tokenizer } from "../../checkpoint/tokenizer.ts";
import { SumscopeError } from "../../errors.ts";
import type { DecoderOnly } from "../families/network.ts";
import { type Frame, frameSource, PLACEHOLDER } from "../frame.ts";

/** All that decides how a decoder-only model is given a source. */
export interface ChatModel extends Pick<DecoderOnly, "startToken" | "padToken" | "endTokens"> {
  name: string;
  tokenizer: Tokenizer;
  /** Absent for a base model, which reads the prompt as it is. */
  template: ChatTemplate | undefined;
  positions: number | undefined;
}

export function chatFraming(model: ChatModel, prompt: string, maxTokens: number): (source: string) => Frame {
  const { tokenizer, template, startToken } = model;
  const render = (source: string): string => {
    const message = prompt.replace(PLACEHOLDER, () => source);
    return template ? template(message) : message;
  };
  const parts = render(PLACEHOLDER).split(PLACEHOLDER);
  if (parts.length !== 2) throw new SumscopeError("The model's chat template does not show the user's message once.");

  // The text that touches the source is tokenized with it.
  const [lead, trail] = parts.map((part) => tokenizer.splitAtSpecials(part));
  const inner = `${lead.pop()}${PLACEHOLDER}${trail.shift()}`;
  const opening = template ? [] : tokenizer.opening;
  const idsOf = (sections: readonly (string | number)[], continues: boolean): number[] =>
    sections.flatMap((section, i) =>
      typeof section === "number" ? section : tokenizer.encode(section, continues || i > 0).map(({ id }) => id),
    );
  const framed = [...opening, ...idsOf(lead, false)];
  const after = idsOf(trail, true);
  // A decoder cannot begin from nothing.
  const before = framed.length + after.length === 0 && inner === PLACEHOLDER ? [startToken] : framed;
  const framing = { tokenizer, prompt: inner, before, after, maxTokens, continues: lead.length > 0 };

  // Some templates trim the message, as some special tokens do, and so whichever end of the source lies at its edge.
  const sectionsOf = (source: string): string => JSON.stringify(tokenizer.splitAtSpecials(render(source)));
  const [trimsStart, trimsEnd] = [` ${PLACEHOLDER}`, `${PLACEHOLDER} `].map(
    (spaced) => sectionsOf(spaced) === sectionsOf(PLACEHOLDER),
  );

  return (source) => {
    if (!source) {
      const isSame = sectionsOf(PLACEHOLDER).replace(PLACEHOLDER, "") === sectionsOf("");
      const ids = isSame ? undefined : idsOf(tokenizer.splitAtSpecials(render("")), false);
      const content = { start: before.length, end: before.length };
      if (ids) return { ids, offsets: ids.map(() => null), content, truncated: false };
    }
    const skipped = trimsStart ? source.length - source.trimStart().length : 0;
    const frame = frameSource(framing, (trimsEnd ? source.trimEnd() : source).slice(skipped));
    const offsets = frame.offsets.map((span) => span && { start: span.start + skipped, end: span.end + skipped });
    return { ...frame, offsets };
  };
}
