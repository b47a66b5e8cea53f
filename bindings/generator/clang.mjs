// Clang's syntax tree of the public headers.
import { execFileSync } from "node:child_process";

import { libraries } from "./libraries.mjs";

const clang = (flags, input) =>
  execFileSync("clang-16", [...flags.split(" "), ...libraries.map(({ include }) => `-I${include}`), "-"], {
    input,
    encoding: "utf8",
    maxBuffer: Infinity,
  });

/** Every `#define` of the C source text `input`, one to a line. */
export const macrosOf = (input) => clang("-x c -E -dM", input);

/** Returns the top-level nodes that Clang prints for the source text `input`. */
export function parse(input, flags) {
  const dump = clang(`${flags} -fsyntax-only -Xclang -ast-dump=json`, input);
  return JSON.parse(`[${dump.replaceAll("\n}\n{", "\n},\n{")}]`);
}

export const children = (node, kind) => (node.inner ?? []).filter((each) => each.kind === kind && !each.isImplicit);
export const descendants = (node) => [node, ...(node.inner ?? []).flatMap(descendants)];

export function docOf(node) {
  const lines = children(node, "FullComment").flatMap(descendants);
  return lines.flatMap((line) => line.text?.trim() || []).join(" ");
}

/** An enumerator has a `value` only if the source gives it one. */
export const enumeratorsOf = (node) =>
  children(node, "EnumConstantDecl").map((each, i, all) => ({
    name: each.name,
    // Clang also gives a comment to the enumerators below that have none.
    doc: i > 0 && docOf(each) === docOf(all[i - 1]) ? "" : docOf(each),
    value: descendants(each).find(({ kind }) => kind === "ConstantExpr")?.value,
  }));
