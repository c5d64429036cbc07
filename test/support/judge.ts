import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const completion = (content, ending = "stop", more = {}) => ({
  choices: [{ index: 0, finish_reason: ending, message: { role: "assistant", content, ...more } }],
});

export function reply(response, status, body, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

/** An OpenAI-compatible server for one test. `answer` returns what the model says, or nothing if it has the response in hand. */
export async function mockJudge(answer) {
  const calls = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(await text(request));
    const texts = JSON.parse(body.messages.at(-1).content);
    calls.push({ path: request.url, headers: request.headers, body, texts });
    const said = answer(texts, response, calls.length);
    if (said) reply(response, 200, completion(JSON.stringify(said)));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  onTestFinished(() => void server.close().closeAllConnections());
  return { calls, options: { judge: `http://127.0.0.1:${server.address().port}/v1`, judgeModel: "mock" } };
}
