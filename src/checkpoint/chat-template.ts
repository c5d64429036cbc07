// A chat model's own way of writing a conversation. The template is Jinja, which is interpreted and never run as code.
import { readFileSync } from "node:fs";
import { z } from "zod";
import { messageOf, SumscopeError } from "../errors.ts";
import type { Repository } from "./hub.ts";
import { readJson } from "./json.ts";

/** From a user's message to the text after which the model answers. */
export type ChatTemplate = (message: string) => string;

const Token = z.union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)]).nullish();
const Tokens = z.object({
  bos_token: Token,
  eos_token: Token,
  unk_token: Token,
  sep_token: Token,
  pad_token: Token,
  cls_token: Token,
  mask_token: Token,
});
const Settings = Tokens.extend({
  chat_template: z.union([z.string(), z.array(z.object({ name: z.string(), template: z.string() }))]).nullish(),
  added_tokens_decoder: z.unknown().optional(),
});

const VARIABLES = {
  add_generation_prompt: true,
  // Templates ask "tools is not none", which is true of a name that is undefined.
  tools: null,
  documents: null,
  // Qwen 3 would otherwise reason at length before its summary.
  enable_thinking: false,
  // Llama 3.2 would otherwise be told today's date, and no run could be repeated. This is its template's fallback.
  date_string: "26 Jul 2024",
};

export async function readChatTemplate(repository: Repository): Promise<ChatTemplate | undefined> {
  const settings = (await readJson(repository, "tokenizer_config.json", Settings)) ?? {};
  const { chat_template: listed, added_tokens_decoder: isRecent, ...tokens } = settings;
  const file = await repository.find("chat_template.jinja");
  const inSettings = Array.isArray(listed) ? listed.find(({ name }) => name === "default")?.template : listed;
  const text = file ? readFileSync(file, "utf8") : inSettings;
  if (!text) return undefined;
  // Transformers reads this file only beside older settings, and then prefers it.
  const mapped = isRecent ? {} : await readJson(repository, "special_tokens_map.json", Tokens);
  const named = Object.fromEntries(Object.entries({ ...tokens, ...mapped }).filter(([, token]) => token));
  return chatTemplateOf(repository.name, text, named);
}

/** `named` holds the special tokens, under names such as `bos_token`. */
export async function chatTemplateOf(name: string, text: string, named: object): Promise<ChatTemplate> {
  const { Template } = await import("@huggingface/jinja");
  let template: InstanceType<typeof Template> | undefined;
  return (content) => {
    try {
      // Jinja reads every kind of line ending as a line feed.
      template ??= new Template(text.replace(/\r\n?/g, "\n"));
      return template.render({ ...VARIABLES, ...named, messages: [{ role: "user", content }] });
    } catch (error) {
      throw new SumscopeError(`The chat template of ${name} failed: ${messageOf(error)}`);
    }
  };
}
