// The page's side of the API.
import type { Answer, AnswerLine, News, Setup, TaskName, Tasks } from "../../workbench-api.ts";

function lost(): never {
  throw new Error("The server does not answer. Start sumscope serve again; your texts are still here.");
}

async function call(route: string, init: RequestInit): Promise<Response> {
  const response = await fetch(`api/${route}`, init).catch(lost);
  if (!response.ok) throw new Error((await response.json().catch(lost)).error);
  return response;
}

export async function fetchSetup(signal: AbortSignal): Promise<Setup> {
  return (await call("setup", { signal })).json().catch(lost);
}

export async function send<Name extends TaskName>(
  task: Name,
  request: Tasks[Name]["request"],
  signal: AbortSignal,
  onNews: (news: News) => void,
): Promise<Answer<Tasks[Name]["result"]>> {
  const headers = { "Content-Type": "application/json", Accept: "application/x-ndjson" };
  const { body } = await call(task, { method: "POST", headers, body: JSON.stringify(request), signal });
  const reader = (body ?? lost()).pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const lines = (rest + ((await reader.read().catch(lost)).value ?? lost())).split("\n");
    rest = lines.pop() ?? "";
    for (const text of lines) {
      const line: AnswerLine<Tasks[Name]["result"]> = JSON.parse(text);
      if ("result" in line) return line;
      if ("error" in line) throw new Error(line.error);
      onNews(line);
    }
  }
}
