// Packs the C# package with native libraries. See scripts/unity-package.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

import { metaFiles, pluginPlatforms } from "./unity.mjs";

const source = fileURLToPath(new URL("../../csharp", import.meta.url));

function addLibrary(root, file) {
  const platform = pluginPlatforms.find(({ extension }) => file.toLowerCase().endsWith(extension));
  if (!platform) throw new Error(`${file}: a native library must end in .dll or .so`);
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) throw new Error(`${file}: there is no such file`);
  // MinGW gives the library a prefix that Windows does not look for.
  const name = basename(file).replace(/^lib(?=fairshot_netcode\.dll$)/, "");
  mkdirSync(join(root, platform.folder), { recursive: true });
  cpSync(file, join(root, platform.folder, name), { dereference: true });
}

const [archive, ...nativeFiles] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), "fairshot-"));
try {
  if (!archive?.endsWith(".tgz") || nativeFiles.length === 0) throw new Error("give FILE.tgz, then native libraries");
  const root = join(scratch, "package");
  const isBuilt = (path) => ["bin", "obj"].includes(basename(path));
  cpSync(source, root, { recursive: true, dereference: true, filter: (path) => !isBuilt(path) });
  for (const file of nativeFiles) addLibrary(root, file);
  for (const [path, text] of metaFiles(root)) writeFileSync(path, text);
  execFileSync("tar", ["--force-local", "-czf", `${archive}.part`, "-C", scratch, "package"]);
  renameSync(`${archive}.part`, archive);
} catch (error) {
  console.error(`unity-package: ${error.message}`);
  process.exitCode = 2;
} finally {
  rmSync(scratch, { recursive: true });
}
