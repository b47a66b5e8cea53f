// What each C name and type is called in C#.

const primitives = {
  char: "byte",
  double: "double",
  float: "float",
  int32_t: "int",
  int64_t: "long",
  intptr_t: "nint",
  size_t: "nuint",
  uint8_t: "byte",
  uint16_t: "ushort",
  uint32_t: "uint",
  uint64_t: "ulong",
  void: "void",
};
/** The plain names would clash with those of System and UnityEngine. */
const typeNames = { fairshot_bool: "Bool", fairshot_random: "RandomStream" };

export function pascalCase(name) {
  const words = name.toLowerCase().replace(/^fairshot_/, "");
  return words.replace(/(?:^|_)(.)/g, (_, letter) => letter.toUpperCase());
}
export const camelCase = (name) =>
  pascalCase(name)
    .replace(/^./, (letter) => letter.toLowerCase())
    .replace(/^event$/, "@event");
export const typeName = (name) => typeNames[name] ?? pascalCase(name);
export const isCallback = (type) => type.includes("(*)");

export function csType(api, type) {
  const [, name, stars] = type.replaceAll("*const ", "*").match(/^(?:const )?(?:struct )?(\w+) ?(\**)$/) ?? [];
  if (isCallback(api.aliases.get(name) ?? type)) return "IntPtr";
  if (api.handles.some((each) => each.name === name)) return `IntPtr${stars.slice(1)}`;
  if (api.aliases.has(name) && !(name in typeNames)) return csType(api, api.aliases.get(name)) + stars;
  return (primitives[name] ?? typeName(name)) + stars;
}

/** A flag that is returned is a `byte`, because some platforms return every struct through memory. */
export const csResult = (api, type) => (type === "fairshot_bool" ? "byte" : csType(api, type));

/** The lines of an XML comment. */
export function summary(doc) {
  if (!doc) return [];
  const escaped = doc.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const text = `<summary>${escaped.replace(/`([^`]*)`/g, "<c>$1</c>")}</summary>`;
  return text.match(/\S.{0,106}(?=\s|$)/g).map((line) => `/// ${line}`);
}

export const block = (head, lines) => [head, "{", ...lines.map((line) => line && `    ${line}`), "}"];
/** Joins groups of lines, with a blank line between them. */
export const spaced = (groups) => groups.flatMap((lines, i) => (i > 0 ? ["", ...lines] : lines));
