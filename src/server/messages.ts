// What passes between the server and the thread that holds the models.
import type { Answer, Descriptions, News, TaskName } from "../report/workbench-api.ts";

export interface ThreadData {
  settings: object;
  /** Shared memory, since a thread that is running a model reads no messages. Not 0 means "stop". */
  stop: Int32Array;
}

export interface TaskRequest {
  task: TaskName | "lookUp";
  request: object;
}

/** Starting is answered like a task. `bug` marks a failure that the user cannot mend. */
export type Reply =
  | News
  | Answer<object>
  | { descriptions: Descriptions }
  | { failure: { kind: "usage" | "input" | "bug"; message: string } };
