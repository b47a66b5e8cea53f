// Bundles src/<name>/main.ts for each page, and writes them all as one C++ source: node bundle.mjs OUTPUT
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { deflateSync } from "node:zlib";
import { build } from "esbuild";

const root = dirname(fileURLToPath(import.meta.url));

/** Every comment that `licences` has made. An installation carries them as notices/npm.txt. */
const notices = new Set();

/**
 * A comment with our licence, that of each package that left code in the bundle, and of all that those depend on,
 * since a package may ship with its dependencies inlined. Packages that share a text share its copy.
 */
function licences(metafile) {
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.entries(output.inputs));
  const names = new Set(
    inputs
      .filter(([, input]) => input.bytesInOutput > 0)
      .flatMap(([path]) => path.match(/node_modules\/((@[^/]+\/)?[^/]+)/)?.[1] ?? []),
  );
  const holders = new Map([[readFileSync(join(root, "LICENSE"), "utf8").trim(), ["Fairshot"]]]);
  for (const name of names) {
    const folder = join(root, "node_modules", name);
    const { version, dependencies = {} } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    for (const dependency of Object.keys(dependencies)) names.add(dependency);
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    if (!file) throw new Error(`${name} has no licence file to bundle`);
    const text = readFileSync(join(folder, file), "utf8").replaceAll("\r", "").replaceAll("*/", "* /").trim();
    holders.set(text, [...(holders.get(text) ?? []), `${name} ${version}`]);
  }
  const comments = [...holders].map(([text, packages]) => `/*! ${packages.join(", ")}\n\n${text}\n*/\n`);
  for (const comment of comments) notices.add(comment);
  return comments.join("");
}

/** Runs src/models/main.ts, and leaves its models in models/. Returns each one compressed, by its name. */
async function shippedModels() {
  const folder = join(root, "models");
  const outfile = join(folder, "generator.mjs");
  mkdirSync(folder, { recursive: true });
  await build({
    absWorkingDir: root,
    entryPoints: ["src/models/main.ts"],
    outfile,
    bundle: true,
    platform: "node",
    format: "esm",
  });
  const models = await (await import(pathToFileURL(outfile))).generateModels();
  for (const [name, glb] of models) writeFileSync(join(folder, `${name}.glb`), glb);
  return Object.fromEntries(models.map(([name, glb]) => [name, deflateSync(glb).toString("base64")]));
}

async function definition(name, define = {}) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [`src/${name}/main.ts`],
    outdir: "unwritten",
    write: false,
    bundle: true,
    minify: true,
    metafile: true,
    format: "iife",
    globalName: `fairshot_${name}`,
    target: "es2022",
    loader: { ".glsl": "text" },
    legalComments: "none",
    define,
  });
  const text = (extension) => outputFiles.find((file) => file.path.endsWith(extension))?.text ?? "";
  const script = text(".js") + licences(metafile);
  const style = text(".css");
  const hazard = (script + style).match(/<\/script|<\/style|<!--|\)bundle"/i);
  if (hazard) throw new Error(`The ${name} bundle holds ${hazard[0]}, so it cannot be inlined`);
  const hash = createHash("sha256").update(script).digest("base64");
  return `const Bundle ${name}_bundle{"${name}", R"bundle(${script})bundle"sv, R"bundle(${style})bundle"sv, "${hash}"};\n`;
}

const definitions = await Promise.all([
  definition("report"),
  definition("replay"),
  shippedModels().then((models) => definition("play", { SHIPPED_MODELS: JSON.stringify(models) })),
]);
writeFileSync(
  process.argv[2],
  `#include "page/page.hpp"\nusing namespace std::literals;\nnamespace fairshot::reports {\n${definitions.join("")}}\n`,
);
writeFileSync(join(root, "npm.txt"), [...notices].sort().join("\n"));
