// The server's side of the thread that holds the models, and what passes between the two.

import { Worker } from "node:worker_threads";
import { messageOf, SumscopeError, UsageError } from "../errors.ts";
import type { Answer, News, OnNews, Setup, TaskName } from "../report/workbench-api.ts";

export interface ThreadData {
  settings: object;
  /** Shared memory, since a thread that is running a model reads no messages. Not 0 means "stop". */
  stop: Int32Array;
}

export interface TaskRequest {
  task: TaskName | "lookUp";
  request?: object;
}

/** Starting is answered like a task. `bug` marks a failure that the user cannot mend. */
export type Reply =
  News | Answer<object> | { setup: Setup } | { failure: { kind: "usage" | "input" | "bug"; message: string } };

const ERRORS = { usage: UsageError, input: SumscopeError, bug: Error };

/** The models, on another thread. It takes one task at a time, and the others wait in line. */
export class ModelThread {
  /** The thread tells it before it has started, and again whenever it learns more. */
  setup!: Setup;
  /** The task at work, and those that wait. Each hears how many are ahead of it. */
  readonly line: ((ahead: number) => void)[] = [];
  private readonly stop = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  private readonly worker: Worker;
  private crash?: Reply;
  private receive?: (reply: Reply) => void;

  /** `entry` is the module that the thread runs. Its first answer says that it has started. */
  constructor(entry: URL, settings: object) {
    this.worker = new Worker(entry, { workerData: { settings, stop: this.stop } satisfies ThreadData });
    this.worker.on("message", (reply: Reply) => this.receive?.(reply));
    this.worker.on("error", (error) => {
      const message = `The model's thread stopped: ${messageOf(error)}. Start serve again.`;
      this.crash = { failure: { kind: "bug", message } };
      this.receive?.(this.crash);
    });
  }

  nextAnswer(onNews: OnNews): Promise<Answer<object>> {
    return new Promise((resolve, reject) => {
      this.receive = (reply) => {
        if ("result" in reply) resolve(reply);
        else if ("setup" in reply) this.setup = reply.setup;
        else if ("failure" in reply) reject(new ERRORS[reply.failure.kind](reply.failure.message));
        else onNews(reply);
      };
      if (this.crash) this.receive(this.crash);
    });
  }

  /** Without a signal, nobody can cancel it. One that is cancelled while it waits leaves the line at once. */
  async run(request: TaskRequest, signal?: AbortSignal, onNews: OnNews = () => {}): Promise<Answer<object>> {
    const { line, stop } = this;
    const cancel = (): void => void Atomics.store(stop, 0, 1);
    let moveUp: (ahead: number) => void = () => {};
    try {
      await new Promise<void>((start, leave) => {
        const giveUp = (): void => leave(new SumscopeError("The work was cancelled."));
        if (signal?.aborted) return giveUp();
        signal?.addEventListener("abort", giveUp);
        moveUp = (ahead) => (ahead === 0 ? start() : onNews({ ahead }));
        moveUp(line.push(moveUp) - 1);
      });
      Atomics.store(stop, 0, 0);
      signal?.addEventListener("abort", cancel);
      this.worker.postMessage(request);
      return await this.nextAnswer(onNews);
    } finally {
      signal?.removeEventListener("abort", cancel);
      const place = line.indexOf(moveUp);
      if (place >= 0) {
        line.splice(place, 1);
        for (let ahead = place; ahead < line.length; ahead++) line[ahead](ahead);
      }
    }
  }
}
