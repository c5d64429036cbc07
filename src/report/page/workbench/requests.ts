// The one request that the page has running, and what it has to say of it.
import { messageOf } from "../../../errors.ts";
import type { Answer, AnswerLine, News, OnNews, RequestOf, Setup, TaskName, TaskResults } from "../../workbench-api.ts";

const STOPPED = "sumscope-stopped";

interface Message {
  text: string;
  isError?: boolean;
  action?: { label: string; run(): void };
}

interface Running {
  controller: AbortController;
  job: string;
  label: string;
  task: string;
  share?: number;
  note?: string;
}

interface Purpose {
  /** Follows "Cancelled:". */
  label: string;
  /** The server is sent only part of the source, so its warning of a cut would give a wrong length. The view marks it. */
  isPartial?: boolean;
  /** Throws if an answer under this signature would be of no use. It sees the server's first, and then the answer's. */
  accept?(signature: string): void;
}

export class Requests {
  running?: Running;
  messages = stoppedBefore(() => this.running?.label);

  /** `setup` is as of the latest request. */
  constructor(
    public setup: Setup,
    private readonly redraw: () => void,
  ) {}

  /** Cancels any earlier request. Gives nothing if it fails or is itself cancelled. */
  async ask<Name extends TaskName>(
    task: Name,
    request: RequestOf<Name>,
    { label, isPartial, accept }: Purpose,
  ): Promise<Answer<TaskResults[Name]> | undefined> {
    // Each edit is scored in place of the one before, and nothing is lost by that.
    const job = task === "probabilities" ? task : task + JSON.stringify(request);
    this.cancel(job);
    this.running = { controller: new AbortController(), job, label, task: "starting" };
    const { signal } = this.running.controller;
    try {
      // The server may have been started again, with other models.
      await this.fetchSetup(signal);
      accept?.(this.setup.explain.signature);
      const onNews: OnNews = (news) => signal.aborted || this.hear(news, isPartial);
      const answer = await send<TaskResults[Name]>(task, request, signal, onNews);
      // It may have loaded a model, and know more of it now. The answer stands even if it is gone.
      await this.fetchSetup(signal).catch(() => {});
      signal.throwIfAborted();
      accept?.(answer.signature);
      // The result shows its own notes.
      this.messages = this.messages.filter(({ text }) => !answer.notes.includes(text));
      return answer;
    } catch (error) {
      if (!signal.aborted) this.say({ text: messageOf(error), isError: true });
    } finally {
      if (!signal.aborted) this.running = undefined;
      this.redraw();
    }
  }

  /** It says so in place of all other messages, unless the next request does the same job. */
  cancel(nextJob?: string): void {
    const { controller, job, label } = this.running ?? {};
    controller?.abort();
    this.running = undefined;
    this.messages = job === undefined || job === nextJob ? [] : [{ text: `Cancelled: ${label}.` }];
    this.redraw();
  }

  /** Only the latest message that offers an action stays, or they would pile up. */
  say(message: Message): void {
    const kept = this.messages.filter(({ text, action }) => text !== message.text && !(action && message.action));
    this.messages = [...kept, message];
    this.redraw();
  }

  /** Takes away one message, or all. */
  dismiss(message?: Message): void {
    this.messages = this.messages.filter((each) => message && each !== message);
    this.redraw();
  }

  private hear(news: News, isPartial?: boolean): void {
    const running = this.running as Running;
    if ("ahead" in news) running.task = `waiting, with ${news.ahead} ahead`;
    else if ("progress" in news) Object.assign(running, news.progress);
    else if ("note" in news) running.note = news.note;
    else if (!isPartial) this.say({ text: news.warning });
    this.redraw();
  }

  private async fetchSetup(signal: AbortSignal): Promise<void> {
    this.setup = await (await call("setup", { signal })).json().catch(lost);
    this.redraw();
  }
}

/** A request ends with its page, so each page leaves word for the next of what it had running. */
function stoppedBefore(running: () => string | undefined): Message[] {
  try {
    const label = sessionStorage.getItem(STOPPED);
    sessionStorage.removeItem(STOPPED);
    addEventListener("beforeunload", () => sessionStorage.setItem(STOPPED, running() ?? ""));
    return label ? [{ text: `Stopped by the reload: ${label}. Ask for it again.` }] : [];
  } catch {
    // A browser that keeps nothing for this site refuses it, and the store says so.
    return [];
  }
}

function lost(): never {
  throw new Error("The server does not answer. Start sumscope serve again; your texts are still here.");
}

async function call(route: string, init: RequestInit): Promise<Response> {
  const response = await fetch(`api/${route}`, init).catch(lost);
  if (!response.ok) throw new Error((await response.json().catch(lost)).error);
  return response;
}

async function send<Result>(
  task: string,
  request: object,
  signal: AbortSignal,
  onNews: OnNews,
): Promise<Answer<Result>> {
  const headers = { "Content-Type": "application/json", Accept: "application/x-ndjson" };
  const { body } = await call(task, { method: "POST", headers, body: JSON.stringify(request), signal });
  const reader = (body ?? lost()).pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const lines = (rest + ((await reader.read().catch(lost)).value ?? lost())).split("\n");
    rest = lines.pop() ?? "";
    for (const text of lines) {
      const line: AnswerLine<Result> = JSON.parse(text);
      if ("result" in line) return line;
      if ("error" in line) throw new Error(line.error);
      onNews(line);
    }
  }
}
