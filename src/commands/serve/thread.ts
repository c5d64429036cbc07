// The entry point of the thread that holds the workbench's models, since a model's pass blocks the event loop.

import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { messageOf, SumscopeError, UsageError } from "../../errors.ts";
import type { Observer } from "../../observer.ts";
import type { Answer } from "../../report/workbench-api.ts";
import type { Reply, TaskRequest, ThreadData } from "../../server/model-thread.ts";
import { speakOfFlags } from "../options.ts";
import { command } from "./command.ts";
import { WORKBENCH_TASKS } from "./tasks.ts";
import { openWorkbench } from "./workbench.ts";

speakOfFlags(command.options);

const port = parentPort as MessagePort;
const { settings, stop }: ThreadData = workerData;
const reply = (message: Reply): void => port.postMessage(message);

let lastProgress = "";

const observer: Observer = {
  onNote: (note) => reply({ note }),
  onWarning: (warning) => reply({ warning }),
  // Work reports its progress between passes, which is where it can safely be left.
  onProgress(task, share) {
    if (Atomics.load(stop, 0) !== 0) throw new SumscopeError("The work was cancelled.");
    const progress = `${task} ${share.toFixed(2)}`;
    if (progress !== lastProgress) reply({ progress: { task, share } });
    lastProgress = progress;
  },
};

/** For work that only tells of the models. */
const DONE: Answer<object> = { result: {}, signature: "", notes: [] };

async function answer(work: () => Promise<Answer<object>>): Promise<void> {
  lastProgress = "";
  try {
    reply(await work());
  } catch (error) {
    const kind = error instanceof UsageError ? "usage" : error instanceof SumscopeError ? "input" : "bug";
    reply({ failure: { kind, message: messageOf(error) } });
  }
}

await answer(async () => {
  const { models, lookUp } = await openWorkbench({ ...settings, ...observer }, (setup) => reply({ setup }));
  // If opening fails nothing listens, and so the thread ends.
  port.on("message", ({ task, request }: TaskRequest) =>
    answer(() =>
      task === "lookUp" ? lookUp().then(() => DONE) : WORKBENCH_TASKS[task](models, request as never, observer),
    ),
  );
  return DONE;
});
