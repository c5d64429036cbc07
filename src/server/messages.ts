// What passes between the server and the thread that holds the model.
import type { WorkbenchOptions } from "../jobs/serve/workbench.ts";
import type { LoadOptions } from "../models/load.ts";
import type { Observer } from "../observer.ts";
import type { News, TaskName } from "../report/workbench-api.ts";

export type ModelSettings = Omit<LoadOptions & WorkbenchOptions, keyof Observer> & { model: string };

export interface ThreadData {
  settings: ModelSettings;
  /** Shared memory, since a thread that is running a model reads no messages. Not 0 means "stop". */
  stop: Int32Array;
}

export interface TaskRequest {
  task: TaskName;
  request: object;
}

/** Loading the model is answered like a task. `bug` marks a failure that the user cannot mend. */
export type Reply = News | { result: object } | { failure: { kind: "usage" | "input" | "bug"; message: string } };
