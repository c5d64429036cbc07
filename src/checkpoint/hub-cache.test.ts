import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { family } from "../../test/support/families.ts";
import { COMMIT, startHub } from "../../test/support/hub-server.ts";
import { scratchFolder } from "../../test/support/process.ts";
import { alteredCopy, loadTiny, tiny } from "../../test/support/tiny.ts";
import { openRepository } from "./repository.ts";

// Permissions bind neither root nor a Windows folder, so the file system's refusals are imitated.
const refusals = vi.hoisted(() => ({ current: () => undefined }));
vi.mock("node:fs", async (original) => {
  const real = await original();
  const guard = (name) => [
    name,
    (...args) => {
      const reads = (name === "openSync" && args[1] === "r") || (name === "mkdirSync" && real.existsSync(args[0]));
      const code = !reads && refusals.current(name, args);
      if (code) throw Object.assign(new Error(`${code}: refused`), { code, syscall: name });
      return real[name](...args);
    },
  ];
  const writers = [
    "mkdirSync",
    "mkdtempSync",
    "openSync",
    "writeFileSync",
    "renameSync",
    "symlinkSync",
    "copyFileSync",
  ];
  return { ...real, ...Object.fromEntries(writers.map(guard)) };
});

function refusing(refuse, { onTestFinished }) {
  refusals.current = refuse;
  onTestFinished(() => {
    refusals.current = () => undefined;
  });
}

const ID = "tiny/t5";
const NEWER = "decade".padEnd(40, "0");
const filesUnder = (folder) =>
  fs.readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => !entry.isDirectory());

/** A Hub whose model has a card, and whose `state` a test may change. */
async function changingHub(name = "t5-summarizer") {
  const folder = alteredCopy(name);
  fs.writeFileSync(join(folder, "README.md"), "A card.");
  const state = { commit: COMMIT, broken: undefined };
  const hub = await startHub({ [ID]: folder }, (request, response, file) => {
    file.headers["x-repo-commit"] = state.commit;
    return file.name === state.broken && request.method === "HEAD" && response.writeHead(400).end();
  });
  return { ...hub, state };
}

async function offline(use) {
  vi.stubEnv("HF_HUB_OFFLINE", "1");
  return use().finally(() => vi.stubEnv("HF_HUB_OFFLINE", ""));
}

const findCard = async () => (await openRepository(ID, {})).find("README.md");

test.each(["tokenizer.json", "model.safetensors", "README.md"])(
  "an update that breaks off at %s leaves the earlier model to be used offline",
  async (file) => {
    const { state } = await changingHub();
    await loadTiny(ID);
    await findCard();
    Object.assign(state, { commit: NEWER, broken: file });
    await expect(loadTiny(ID)).rejects.toThrow("Cannot download");
    expect((await offline(() => loadTiny(ID))).revision).toBe(COMMIT);

    state.broken = undefined;
    await loadTiny(ID);
    expect((await offline(() => loadTiny(ID))).revision).toBe(NEWER);
    expect(await offline(findCard)).toContain(NEWER);
  },
);

test("a chat model that was fetched as a language model has its template offline", async () => {
  await startHub({ "tiny/qwen": family("qwen3") });
  const local = await loadTiny(family("qwen3"));
  await local.companions.languageModel("tiny/qwen", {});
  expect((await offline(() => loadTiny("tiny/qwen"))).frame("Rain.")).toEqual(local.frame("Rain."));
});

describe("a read-only cache", () => {
  async function filledCache(context, name) {
    const hub = await changingHub(name);
    await loadTiny(ID);
    vi.stubEnv("SUMSCOPE_CACHE", "");
    vi.stubEnv("XDG_CACHE_HOME", scratchFolder());
    const freeze = () =>
      refusing((_, args) => args.some((path) => String(path).startsWith(hub.home)) && "EROFS", context);
    return { ...hub, freeze };
  }

  test("serves its model without a word, and what that lacks is kept elsewhere", async (context) => {
    const { cache, freeze } = await filledCache(context, family("qwen2"));
    fs.rmSync(join(cache, "models--tiny--t5", ".no_exist"), { recursive: true });
    freeze();
    const onWarning = vi.fn();
    await loadTiny(ID, { onWarning });
    expect(onWarning).not.toHaveBeenCalled();
    expect(await findCard()).toContain(process.env.XDG_CACHE_HOME);
    // These weights are in half precision, so they had to be converted.
    expect(fs.readdirSync(join(process.env.XDG_CACHE_HOME, "sumscope")).join()).toContain(".safetensors");
  });

  test("serves its model though the Hub has a newer one, and refuses to take another", async (context) => {
    const { state, freeze, cache } = await filledCache(context);
    freeze();
    state.commit = NEWER;
    const onWarning = vi.fn();
    expect((await loadTiny(ID, { onWarning })).revision).toBe(COMMIT);
    expect(onWarning).toHaveBeenCalledExactlyOnceWith(expect.stringContaining("is read-only"));
    vi.stubEnv("HF_HUB_CACHE", join(cache, "empty"));
    await expect(loadTiny(ID)).rejects.toThrow(/Cannot save .* Set HF_HUB_CACHE/);
  });
});

test("converted weights are found again once the cache has been copied", async () => {
  const { home } = await changingHub(family("qwen2"));
  vi.stubEnv("SUMSCOPE_CACHE", "");
  await loadTiny(ID);
  const copy = scratchFolder();
  fs.cpSync(home, copy, { recursive: true, verbatimSymlinks: true });
  vi.stubEnv("HF_HOME", copy);
  const onProgress = vi.fn();
  await offline(() => loadTiny(ID, { onProgress }));
  expect(onProgress).not.toHaveBeenCalled();
});

test.for([
  ["HF_HUB_DISABLE_SYMLINKS", () => vi.stubEnv("HF_HUB_DISABLE_SYMLINKS", "1")],
  ["Windows", (context) => refusing((call) => call === "symlinkSync" && "EPERM", context)],
])("without links, under %s, each file is kept once", async ([, forbidLinks], context) => {
  const { cache } = await startHub({ [ID]: tiny("t5-summarizer") });
  forbidLinks(context);
  await loadTiny(ID);
  await offline(() => loadTiny(ID));
  const weights = fs.statSync(join(tiny("t5-summarizer"), "model.safetensors")).size;
  const files = filesUnder(cache);
  expect(files.filter((entry) => entry.isSymbolicLink())).toEqual([]);
  expect(files.filter(({ parentPath, name }) => fs.statSync(join(parentPath, name)).size === weights)).toHaveLength(1);
});

test("two loads at once both succeed, though Windows will not replace a file that is open", async (context) => {
  const { cache } = await startHub({ [ID]: family("qwen2") });
  vi.stubEnv("SUMSCOPE_CACHE", scratchFolder());
  refusing((call, [, to]) => call === "renameSync" && fs.existsSync(to) && "EPERM", context);
  await Promise.all([loadTiny(ID), loadTiny(ID)]);
  expect(filesUnder(cache).filter(({ name }) => name.endsWith(".incomplete"))).toEqual([]);
});

test("a damaged conversion that Windows will not replace is refused, and not taken for whole", async (context) => {
  const cache = scratchFolder();
  vi.stubEnv("SUMSCOPE_CACHE", cache);
  await loadTiny(family("qwen2"));
  const copy = join(cache, fs.readdirSync(cache)[0]);
  const bytes = fs.readFileSync(copy);
  fs.writeFileSync(copy, bytes.fill(1, bytes.length - 8));
  refusing((call, [, to]) => call === "renameSync" && fs.existsSync(to) && "EPERM", context);
  await expect(loadTiny(family("qwen2"))).rejects.toThrow("is damaged, and another program has it open");
});
