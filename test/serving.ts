import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { afterAll } from "vitest";
import { CLI } from "./support.ts";
import { tiny } from "./tiny.ts";

export const MODEL_FLAGS = ["--model", tiny("bart-summarizer"), "--lm", tiny("bart-pretrained"), "--threads", "1"];

/** So many steps make integrated gradients slow. */
const usualFlags = async () => [...MODEL_FLAGS, "--steps", "1024"];

/** Gives the address of one `serve` for the whole test file. */
export function sharedServer(flags = usualFlags) {
  let child: ChildProcess | undefined;
  let address: Promise<string> | undefined;
  async function start() {
    child = spawn(process.execPath, [CLI, "serve", ...(await flags()), "--port", "0"]);
    const failed = once(child, "exit").then(([status]) => Promise.reject(new Error(`serve ended with ${status}`)));
    const [line] = await Promise.race([once(child.stdout, "data"), failed]);
    return String(line).trim();
  }
  afterAll(() => void child?.kill());
  return () => {
    address ??= start();
    return address;
  };
}
