// What the build offers to the library's users, and to the project's own scripts, which no compiler checks.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { captures } from "../support/manual.ts";
import { ROOT } from "../support/process.ts";

const DIST = join(ROOT, "dist");
const read = (path) => readFileSync(path, "utf8");

/** The project's own types in the declarations of a function, as opposed to the language's. */
function typesInSignature(declarations, name) {
  const own = captures(
    declarations,
    /(?:^import.*\{|\binterface|^export type|^type) ((?:(?! extends)[\w, ])+)/gm,
  ).join();
  // A declaration ends at the first semicolon that is not on an indented line.
  const signatures = captures(
    declarations,
    new RegExp(`(?:function|const) ${name}\\b((?:.*\\n(?=[ }]))*.*;)$`, "gm"),
  ).join();
  return captures(signatures, /\b([A-Z]\w+)/g).filter((type) => own.match(/\w+/g)?.includes(type));
}

test("every type that a public function takes or returns is exported", () => {
  const lines = [...read(join(DIST, "index.d.ts")).matchAll(/^export (?:type )?\{(.*)\} from "(.*)\.[jt]s"/gm)];
  const exported = lines.flatMap(([, names]) => names.match(/\w+/g));
  const used = lines.flatMap(([, names, module]) =>
    names.match(/\w+/g).flatMap((name) => typesInSignature(read(join(DIST, `${module}.d.ts`)), name)),
  );
  expect(used).toEqual(expect.arrayContaining(["Explanation", "ExplainOptions", "Summarizer"]));
  expect([...new Set(used)].filter((type) => !exported.includes(type))).toEqual([]);
});

/** A path into the build: relative, from the root, or the package's name. An import's names may stand before it. */
const BUILT_PATH =
  /(?:\{([^{}]*)\}\s*(?:from |=\s*await import\())?["'`](sumscope(?=["'`][;)])|(?:\.\.?\/)*dist\/[^"'`]+)/g;

function usesOfBuild(script) {
  const text = read(script).replace(/"dist"(, "[^"]+")+/g, (parts) => parts.replaceAll('", "', "/"));
  return [...text.matchAll(BUILT_PATH)].map(([, names = "", path]) => ({
    script: relative(ROOT, script),
    path: path === "sumscope" ? join(DIST, "index.js") : join(path.startsWith(".") ? dirname(script) : ROOT, path),
    names: captures(names, /(?:^|,)\s*(\w+)/g),
  }));
}

test.each(["bench", "scripts", "examples"])("%s/ names only paths and exports that are built", async (folder) => {
  const uses = readdirSync(join(ROOT, folder), { recursive: true })
    // Hidden folders hold the peers' environments and cached results.
    .filter((file) => /^[^.].*\.(m?js|py)$/.test(file))
    .flatMap((file) => usesOfBuild(join(ROOT, folder, file)));
  expect(uses.length).toBeGreaterThan(0);
  expect(uses.filter(({ path }) => !existsSync(path))).toEqual([]);
  for (const { script, path, names } of uses.filter(({ names }) => names.length > 0)) {
    const module = await import(pathToFileURL(path).href);
    const missing = names.filter((name) => !(name in module));
    expect(missing, `${script} imports from ${relative(ROOT, path)}`).toEqual([]);
  }
});
