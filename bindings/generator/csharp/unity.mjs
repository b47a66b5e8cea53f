// The .meta files of the Unity package. Unity ignores an asset without one in a package that it cannot write to.
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";

/** Where native libraries go, and how Unity names each folder's platform. */
export const pluginPlatforms = [
  { extension: ".dll", folder: "Plugins/Windows/x86_64", os: "Windows", player: "Win64" },
  { extension: ".so", folder: "Plugins/Linux/x86_64", os: "Linux", player: "Linux64" },
];

const importerOfPlugin = ({ os, player }) => `PluginImporter:
  serializedVersion: 2
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: x86_64
        DefaultValueInitialized: true
        OS: ${os}
  - first:
      Standalone: ${player}
    second:
      enabled: 1
      settings:
        CPU: x86_64
`;

/** A GUID follows from the path, so that every release gives an asset the same one. */
function metaOf(path, isFolder) {
  const guid = createHash("sha256").update(`org.fairshot.netcode/${path}`).digest("hex").slice(0, 32);
  const platform = pluginPlatforms.find(({ folder }) => path.startsWith(`${folder}/`));
  const importer = isFolder ? "folderAsset: yes\n" : platform ? importerOfPlugin(platform) : "";
  return `fileFormatVersion: 2\nguid: ${guid}\n${importer}`;
}

/** Returns `[path, text]` for each asset below `root`. Unity skips names that start with a dot or end in a tilde. */
export function metaFiles(root, below = "") {
  const assets = readdirSync(`${root}/${below}`, { withFileTypes: true }).filter(
    ({ name }) => !/^\.|~$|\.meta$/.test(name),
  );
  return assets.flatMap((asset) => [
    [`${root}/${below}${asset.name}.meta`, metaOf(below + asset.name, asset.isDirectory())],
    ...(asset.isDirectory() ? metaFiles(root, `${below}${asset.name}/`) : []),
  ]);
}
