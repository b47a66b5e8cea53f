// The directives of the headers' templates. docs/reference/architecture.md describes each.
import { typeName } from "./c_names.mjs";
import { docAbove } from "./comments.mjs";
import { constants, enumerators } from "./enums.mjs";
import { getter } from "./getters.mjs";
import { struct } from "./structs.mjs";

const structDirective = new RegExp(
  String.raw`^@struct (?<name>\w+)(?: from (?<type>\S+))?` +
    String.raw`(?:\s+default\((?<parameters>.*?)\))?(?:\s+own_init\((?<ownInit>.*?)\))? \{\n(?<template>.*?)^\}$`,
  "gms",
);
/** Its words may go on in lines that are indented by four. */
const listDirective = /^((?:\/\/\/.*\n)*)@(types|constants|getters) (.*(?:\n {4}.*)*)/gm;

export const constantsIn = (template) =>
  [...template.matchAll(listDirective)].flatMap(([, , kind, list]) => (kind === "constants" ? list.split(/\s+/) : []));

function type(names, glue, word) {
  const declaration = names.declaration(word);
  const doc = docAbove(names.prose(declaration.doc, declaration.kind === "enum" ? word : ""));
  if (declaration.kind === "struct") return doc + struct(names, glue, { name: typeName(word), type: word });
  const alias = `${doc}typedef ${names.type(declaration.type)} ${typeName(word)};`;
  return declaration.kind === "enum" ? `${alias}\n${enumerators(names, declaration)}` : alias;
}

/** Returns the header, and adds the C++ that goes with it to `glue.traits` and `glue.functions`. */
export function expand(names, glue, template) {
  const lists = {
    types: (words) => words.map((word) => type(names, glue, word)).join("\n\n"),
    constants: (words) => constants(names, words),
    getters: ([owner, ...words]) => words.map((word) => getter(names, glue, owner, word)).join("\n"),
  };
  const header = template
    .replace(structDirective, (...match) => struct(names, glue, match.at(-1)))
    .replace(listDirective, (_, ownDoc, kind, list) => {
      const text = lists[kind](list.split(/\s+/));
      return ownDoc ? ownDoc + text.replace(/^\/\/\/.*\n/, "") : text;
    });
  const [unknown] = header.match(/^ *@.*/m) ?? [];
  if (unknown) throw new Error(`"${unknown}" is not a directive`);
  return header;
}
