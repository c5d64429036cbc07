import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { afterAll, onTestFinished } from "vitest";
import { CLI } from "./process.ts";
import { tiny } from "./tiny.ts";

export const MODEL_FLAGS = ["--model", tiny("bart-summarizer"), "--lm", tiny("bart-pretrained"), "--threads", "1"];

/** So many steps make integrated gradients slow. */
const usualFlags = async () => [...MODEL_FLAGS, "--method", "likelihood", "--steps", "1024"];

const serve = (flags, port = "0") => spawn(process.execPath, [CLI, "serve", ...flags, "--port", port]);

async function addressOf(child) {
  const failed = once(child, "exit").then(([status]) => Promise.reject(new Error(`serve ended with ${status}`)));
  const [line] = await Promise.race([once(child.stdout, "data"), failed]);
  return String(line).trim();
}

/** Gives the address of one `serve` for the whole test file. */
export function sharedServer(flags = usualFlags) {
  let child: ChildProcess | undefined;
  let address: Promise<string> | undefined;
  async function start() {
    child = serve(await flags());
    return addressOf(child);
  }
  afterAll(() => void child?.kill());
  return () => {
    address ??= start();
    return address;
  };
}

/** A `serve` for the current test, which can be started again at the same address. */
export async function ownServer(flags) {
  let child = serve(flags);
  onTestFinished(() => void child.kill());
  const address = await addressOf(child);
  async function restart(others) {
    child.kill();
    await once(child, "exit");
    child = serve(others, new URL(address).port);
    await addressOf(child);
  }
  return { address, restart };
}
