// The declarations of the C headers, as Clang reads them.
import { children, docOf, enumeratorsOf, macrosOf, parse } from "../clang.mjs";

const typed = (node) => ({ name: node.name, type: node.type.qualType, doc: docOf(node) });

/** Returns `{ aliases, enums, constants, structs, handles, functions }`. */
export function readCApi(header) {
  const input = `#include "${header}"`;
  const [unit] = parse(input, "-x c -std=c99");
  const api = { aliases: new Map(), enums: [], constants: [], structs: [], handles: [], functions: [] };
  unit.inner.forEach((node, i) => {
    const isOurs = node.name?.startsWith("fairshot_");
    if (node.kind === "EnumDecl") {
      // An enum on the line after a typedef holds the values of that type.
      const before = unit.inner[i - 1];
      const endOfBefore = before.range.end.offset + before.range.end.tokLen + ";\n".length;
      if (before.kind !== "TypedefDecl" || endOfBefore !== node.range.begin.offset) {
        api.constants.push(...enumeratorsOf(node));
      } else {
        api.aliases.delete(before.name);
        api.enums.push({ ...typed(before), values: enumeratorsOf(node) });
      }
    } else if (isOurs && node.kind === "TypedefDecl" && !node.type.qualType.startsWith("struct")) {
      api.aliases.set(node.name, node.type.qualType);
    } else if (isOurs && node.kind === "RecordDecl") {
      const members = children(node, "FieldDecl").map(typed);
      (node.completeDefinition ? api.structs : api.handles).push({ name: node.name, doc: docOf(node), members });
    } else if (isOurs && node.kind === "FunctionDecl" && !node.inline) {
      const result = node.type.qualType.replace(/ ?\(.*/, "");
      api.functions.push({
        name: node.name,
        result,
        doc: docOf(node),
        parameters: children(node, "ParmVarDecl").map(typed),
      });
    }
  });
  const numbers = macrosOf(input).matchAll(/^#define (FAIRSHOT_\w+) (\w+u)$/gm);
  api.constants.push(...Array.from(numbers, ([, name, value]) => ({ name, value })));
  return api;
}
