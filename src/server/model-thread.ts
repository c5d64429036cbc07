import { Worker } from "node:worker_threads";
import { messageOf, SumscopeError, UsageError } from "../errors.ts";
import type { News, TaskName } from "../report/workbench-api.ts";
import type { RunDescription } from "../runs/manifest.ts";
import type { ModelSettings, Reply, TaskRequest, ThreadData } from "./messages.ts";

const ERRORS = { usage: UsageError, input: SumscopeError, bug: Error };

type OnNews = (news: News) => void;

export interface Listener {
  signal: AbortSignal;
  onNews: OnNews;
}

/** A model on another thread. It takes one task at a time. */
export interface ModelThread {
  description: RunDescription;
  run(task: TaskName, request: object, listener: Listener): Promise<object>;
}

/** `entry` is a module that imports `model-worker.ts`. */
export async function startModelThread(entry: URL, settings: ModelSettings, onNews: OnNews): Promise<ModelThread> {
  const stop = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const workerData: ThreadData = { settings, stop };
  const worker = new Worker(entry, { workerData });

  let crash: Reply | undefined;
  let receive: (reply: Reply) => void = () => {};
  worker.on("error", (error) => {
    crash = {
      failure: { kind: "bug", message: `The model's thread stopped: ${messageOf(error)}. Start serve again.` },
    };
    receive(crash);
  });
  worker.on("message", (reply: Reply) => receive(reply));

  const nextResult = (tell: OnNews): Promise<object> =>
    new Promise((resolve, reject) => {
      receive = (reply) => {
        if ("result" in reply) resolve(reply.result);
        else if ("failure" in reply) reject(new ERRORS[reply.failure.kind](reply.failure.message));
        else tell(reply);
      };
      if (crash) receive(crash);
    });

  const cancel = (): void => void Atomics.store(stop, 0, 1);

  async function run(task: TaskName, request: object, { signal, onNews }: Listener): Promise<object> {
    Atomics.store(stop, 0, 0);
    signal.addEventListener("abort", cancel);
    worker.postMessage({ task, request } satisfies TaskRequest);
    return nextResult(onNews).finally(() => signal.removeEventListener("abort", cancel));
  }

  return { description: (await nextResult(onNews)) as RunDescription, run };
}
