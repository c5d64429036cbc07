import { Worker } from "node:worker_threads";
import { messageOf, SumscopeError, UsageError } from "../errors.ts";
import type { Answer, Descriptions, News } from "../report/workbench-api.ts";
import type { Reply, TaskRequest, ThreadData } from "./messages.ts";

const ERRORS = { usage: UsageError, input: SumscopeError, bug: Error };

type OnNews = (news: News) => void;

export interface Listener {
  signal: AbortSignal;
  onNews: OnNews;
}

/** The models, on another thread. It takes one task at a time. */
export interface ModelThread {
  descriptions(): Descriptions;
  run(task: TaskRequest["task"], request: object, listener: Listener): Promise<Answer<object>>;
}

/** `entry` is the module that the thread runs, which answers as `messages.ts` says. */
export async function startModelThread(entry: URL, settings: object, onNews: OnNews): Promise<ModelThread> {
  const stop = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const workerData: ThreadData = { settings, stop };
  const worker = new Worker(entry, { workerData });

  let descriptions: Descriptions;
  let crash: Reply | undefined;
  let receive: (reply: Reply) => void = () => {};
  worker.on("error", (error) => {
    crash = {
      failure: { kind: "bug", message: `The model's thread stopped: ${messageOf(error)}. Start serve again.` },
    };
    receive(crash);
  });
  worker.on("message", (reply: Reply) => receive(reply));

  const nextResult = (tell: OnNews): Promise<Answer<object>> =>
    new Promise((resolve, reject) => {
      receive = (reply) => {
        if ("result" in reply) resolve(reply);
        else if ("descriptions" in reply) descriptions = reply.descriptions;
        else if ("failure" in reply) reject(new ERRORS[reply.failure.kind](reply.failure.message));
        else tell(reply);
      };
      if (crash) receive(crash);
    });

  const cancel = (): void => void Atomics.store(stop, 0, 1);

  const run: ModelThread["run"] = (task, request, { signal, onNews }) => {
    Atomics.store(stop, 0, 0);
    signal.addEventListener("abort", cancel);
    worker.postMessage({ task, request } satisfies TaskRequest);
    return nextResult(onNews).finally(() => signal.removeEventListener("abort", cancel));
  };

  await nextResult(onNews);
  return { descriptions: () => descriptions, run };
}
