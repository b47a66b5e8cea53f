// The declarations of the public C++ headers, as Clang reads them.
import { readdirSync } from "node:fs";

import { children, docOf, enumeratorsOf, parse } from "./clang.mjs";
import { libraries } from "./libraries.mjs";

const unqualified = (type) => type.replaceAll("fairshot::", "");

/** A default value as C++ text, with names in backticks. */
function valueOf(node) {
  if (node.opcode) return (node.inner.length > 1 ? "" : node.opcode) + node.inner.map(valueOf).join(` ${node.opcode} `);
  if (node.kind === "IntegerLiteral") return node.value;
  if (node.kind.endsWith("Literal") || node.kind === "CXXBoolLiteralExpr")
    return `${+Number(node.value).toPrecision(7)}`;
  const named = node.referencedDecl;
  const scope = named?.kind === "EnumConstantDecl" ? `${unqualified(named.type.qualType)}::` : "";
  if (named) return `\`${scope}${named.name}\``;
  return node.kind.endsWith("CastExpr") ? valueOf(node.inner[0]) : "0";
}

function recordOf(node, scope, api) {
  let isPublic = node.tagUsed === "struct";
  const exposed = node.inner.filter((each) => (isPublic = each.access ? each.access === "public" : isPublic));
  const nested = new Set(children(node, "EnumDecl").map((each) => each.name));
  const inOuterScope = (text) => [scope.replace(/\w+$/, text)].find((name) => api.has(name));
  const typeOf = (text) => (nested.has(text) ? `${scope}::${text}` : (inOuterScope(text) ?? unqualified(text)));
  return {
    kind: "struct",
    base: node.bases?.[0].type.qualType,
    members: children({ inner: exposed }, "FieldDecl").map((each) => ({
      name: each.name,
      type: typeOf(each.type.qualType),
      doc: docOf(each),
      value: each.hasInClassInitializer ? valueOf(each.inner[0]) : "0",
      statement: each.range.begin.offset, // The same for the members of `float x, y;`.
    })),
    methods: children({ inner: exposed }, "CXXMethodDecl")
      .filter((each) => !each.name.startsWith("operator"))
      .map((each, i, all) => ({
        // An overload is `name#2`.
        name: `${each.name}#${all.slice(0, i + 1).filter(({ name }) => name === each.name).length}`.replace(/#1$/, ""),
        result: typeOf(each.type.qualType.replace(/ ?\(.*/, "")),
        isConst: /\) const/.test(each.type.qualType),
        parameters: children(each, "ParmVarDecl").map(({ name, type }) => ({ name, type: typeOf(type.qualType) })),
        doc: docOf(each),
      })),
  };
}

function collect(nodes, scope, api) {
  for (const node of nodes.filter((each) => !each.isImplicit)) {
    const name = scope + node.name;
    const add = (declaration) => api.set(name, { ...declaration, name, doc: docOf(node) });
    if (node.kind === "VarDecl") add({ kind: "constant" });
    if (node.kind === "ClassTemplateDecl") collect(children(node, "CXXRecordDecl"), scope, api);
    if (node.kind === "CXXRecordDecl" && node.completeDefinition) {
      add(recordOf(node, name, api));
      collect(node.inner, `${name}::`, api);
    }
    if (node.kind === "EnumDecl") {
      add({ kind: "enum", type: node.fixedUnderlyingType.qualType, values: enumeratorsOf(node) });
    }
    if (node.kind === "TypeAliasDecl") {
      const [, pattern, argument] = node.type.qualType.match(/^(\w+)<(\w+)>$/) ?? [];
      const members = api.get(pattern)?.members.map((member) => ({ ...member, type: argument }));
      add(members ? { kind: "struct", members } : { kind: "alias", type: node.type.qualType });
    }
  }
}

/** The aliases, enums, structs and constants by name. Each of `constants` also has its value. */
export function readCppApi(constants) {
  const headers = libraries.flatMap(({ include, cppHeaders }) =>
    readdirSync(`${include}/fairshot`).filter((file) => cppHeaders.test(file)),
  );
  // Clang prints the value of an enumerator, but not that of a variable.
  const input = `${headers.map((file) => `#include "fairshot/${file}"\n`).join("")}
    namespace fairshot { enum class Values : __int128 { ${constants.map((name, i) => `v${i} = ${name}`)} }; }`;
  const namespaces = parse(input, "-x c++ -std=c++20 -Xclang -ast-dump-filter=fairshot");
  const api = new Map();
  for (const namespace of namespaces) collect(namespace.inner, "", api);
  api.get("Values").values.forEach(({ value }, i) => (api.get(constants[i]).value = BigInt(value)));
  return api;
}
