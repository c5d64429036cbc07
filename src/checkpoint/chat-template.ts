// A chat model's own way of writing a conversation. The template is Jinja, which is interpreted and never run as code.
import { readFileSync } from "node:fs";
import { messageOf, SumscopeError } from "../errors.ts";
import type { Repository } from "./hub.ts";
import { contentsOf, readSettings } from "./tokenizer-settings.ts";

/** From a user's message to the text after which the model answers. */
export type ChatTemplate = (message: string) => string;

const TOKEN_ROLE = /^(bos|eos|unk|sep|pad|cls|mask)_token$/;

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
  const { chat_template: listed, ...settings } = await readSettings(repository);
  const file = await repository.find("chat_template.jinja");
  const inSettings = Array.isArray(listed) ? listed.find(({ name }) => name === "default")?.template : listed;
  const text = file ? readFileSync(file, "utf8") : inSettings;
  if (!text) return undefined;
  const roles = Object.keys(settings).filter((key) => TOKEN_ROLE.test(key));
  const named = roles.map((role) => [role, contentsOf(settings[role])[0]]).filter(([, token]) => token);
  return chatTemplateOf(repository.name, text, Object.fromEntries(named));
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
