// The one request that the page has running, and what it has to say of it.
import { useRef, useState } from "preact/hooks";
import { messageOf } from "../../../errors.ts";
import type { Answer, News, Setup, TaskName, Tasks } from "../../workbench-api.ts";
import { fetchSetup, send } from "./client.ts";

const STOPPED = "sumscope-stopped";

export interface Message {
  text: string;
  isError?: boolean;
  action?: { label: string; run(): void };
}

export interface Activity {
  /** Absent when nothing is running. */
  doing?: { task: string; share?: number; note?: string };
  messages: Message[];
}

export interface Purpose {
  /** Follows "Cancelled:". */
  label: string;
  /** The server is sent only part of the source, so its warning of a cut would give a wrong length. The view marks it. */
  isPartial?: boolean;
  /** Throws if an answer under this signature would be of no use. It sees the server's first, and then the answer's. */
  accept?(signature: string): void;
}

export interface Requests {
  /** As of the latest request. */
  setup: Setup;
  activity: Activity;
  /** Cancels any earlier request. Gives nothing if it fails or is itself cancelled. */
  ask<Name extends TaskName>(
    task: Name,
    request: Tasks[Name]["request"],
    purpose: Purpose,
  ): Promise<Answer<Tasks[Name]["result"]> | undefined>;
  cancel(): void;
  say(message: Message): void;
  /** Takes away one message, or all. */
  dismiss(message?: Message): void;
}

export function useRequests(first: Setup): Requests {
  const [setup, setSetup] = useState(first);
  const running = useRef<{ controller: AbortController; job: string; label: string }>();
  const [activity, setActivity] = useState<Activity>(() => ({ messages: stoppedBefore(() => running.current?.label) }));

  /** Gives what to say of it, which is nothing if the next request does the same job. */
  function abort(next?: string): Message[] {
    const { controller, job, label } = running.current ?? {};
    controller?.abort();
    running.current = undefined;
    return job === undefined || job === next ? [] : [{ text: `Cancelled: ${label}.` }];
  }

  const ask: Requests["ask"] = async (task, request, { label, isPartial, accept }) => {
    // Each edit is scored in place of the one before, and nothing is lost by that.
    const job = task === "probabilities" ? task : task + JSON.stringify(request);
    setActivity({ doing: { task: "starting" }, messages: abort(job) });
    const controller = new AbortController();
    const { signal } = controller;
    running.current = { controller, job, label };
    const update = (change: (before: Activity) => Activity): void => {
      if (!signal.aborted) setActivity(change);
    };
    try {
      // The server may have been started again, with other models.
      const now = await fetchSetup(signal);
      setSetup(now);
      accept?.(now.explain.signature);
      const answer = await send(task, request, signal, (news) => {
        if (!(isPartial && "warning" in news)) update((before) => withNews(before, news));
      });
      // It may have loaded a model, and know more of it now. The answer stands even if it is gone.
      await fetchSetup(signal).then(setSetup, () => {});
      signal.throwIfAborted();
      accept?.(answer.signature);
      // The result shows its own notes.
      update(({ messages }) => ({ messages: messages.filter(({ text }) => !answer.notes.includes(text)) }));
      return answer;
    } catch (error) {
      update(({ messages }) => ({ messages: [...messages, { text: messageOf(error), isError: true }] }));
    } finally {
      if (!signal.aborted) running.current = undefined;
    }
  };

  return {
    setup,
    activity,
    ask,
    cancel: () => setActivity({ messages: abort() }),
    say: (message) => setActivity((before) => withMessage(before, message)),
    dismiss: (message) =>
      setActivity((before) => ({ ...before, messages: before.messages.filter((each) => message && each !== message) })),
  };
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

/** Only the latest message that offers an action stays, or they would pile up. */
function withMessage(activity: Activity, message: Message): Activity {
  const kept = activity.messages.filter(({ text, action }) => text !== message.text && !(action && message.action));
  return { ...activity, messages: [...kept, message] };
}

function withNews(activity: Activity, news: News): Activity {
  if ("ahead" in news) return { ...activity, doing: { task: `waiting, with ${news.ahead} ahead` } };
  if ("progress" in news) return { ...activity, doing: { ...activity.doing, ...news.progress } };
  if ("note" in news) return { ...activity, doing: { task: "starting", ...activity.doing, ...news } };
  return withMessage(activity, { text: news.warning });
}
