// Keeps two processes from writing one folder. Each leaves a file of its own and then looks for others', so there is
// no race to take over from one that was killed.
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { utimes } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { codeOf, option, SumscopeError } from "../errors.ts";

const LOCK = /^\.lock\.(\d+)\.(\d*)\.[0-9a-f]+\.(.*)$/;
const HEARTBEAT_MS = 20_000;
/** A process on another machine cannot be asked after, so it counts as gone when its file has lain this long. */
const STALE_MINUTES = 5;
const TRIES = 4;

export const isLockFile = (name: string): boolean => LOCK.test(name);

/** Returns the function that unlocks. */
export async function lockFolder(folder: string): Promise<() => void> {
  const own = `.lock.${process.pid}.${startOf(process.pid)}.${randomUUID().slice(0, 8)}.${encodeURIComponent(hostname())}`;
  const path = join(folder, own);
  for (let tried = 1; ; tried++) {
    writeFileSync(path, "");
    try {
      checkUnlocked(folder, own);
      break;
    } catch (error) {
      rmSync(path);
      if (tried === TRIES) throw error;
    }
    // Two that start together see each other, and both step back.
    await setTimeout(100 * Math.random());
  }
  for (const name of readdirSync(folder).filter(isLockFile)) {
    if (name !== own && !holderOf(folder, name)) rmSync(join(folder, name), { force: true });
  }
  // If the folder has gone, the next write says so.
  const touch = (): unknown => utimes(path, new Date(), new Date()).catch(() => {});
  const heartbeat = setInterval(touch, HEARTBEAT_MS).unref();
  function unlock(): void {
    clearInterval(heartbeat);
    process.off("exit", unlock);
    rmSync(path, { force: true });
  }
  process.on("exit", unlock);
  return unlock;
}

/** For a process of this machine that has ended, so that other machines need not wait for its lock to go stale. */
export function removeLockOf(pid: number, folder: string): void {
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const [, holder, , host] = LOCK.exec(name) ?? [];
    if (Number(holder) === pid && host === encodeURIComponent(hostname())) rmSync(join(folder, name), { force: true });
  }
}

export function checkUnlocked(folder: string, own?: string): void {
  for (const name of readdirSync(folder).filter((each) => each !== own && isLockFile(each))) {
    const holder = holderOf(folder, name);
    if (holder) throw new SumscopeError(`${folder} is being written by ${holder}`);
  }
}

function holderOf(folder: string, name: string): string | undefined {
  const [, pid, start, host] = LOCK.exec(name) ?? [];
  const advice = `Wait for it, or name another folder for ${option("out")}.`;
  if (host === encodeURIComponent(hostname())) {
    return isRunning(Number(pid)) && startOf(Number(pid)) === start ? `process ${pid}. ${advice}` : undefined;
  }
  const touched = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (Date.now() - touched > STALE_MINUTES * 60_000) return undefined;
  return `process ${pid} on ${host}. ${advice} If it has died, wait ${STALE_MINUTES} minutes or remove its file ${name}.`;
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** On Linux, when a process started, which tells it from a later one with its number. A zombie has no start. */
function startOf(pid: number): string {
  try {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8")
      .replace(/^.*\) /s, "")
      .split(" ");
    return fields[0] === "Z" ? "" : fields[19];
  } catch {
    return "";
  }
}
