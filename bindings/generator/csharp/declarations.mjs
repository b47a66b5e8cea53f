// The C API's types and functions in C#, one for one.
import { block, camelCase, csResult, csType, isCallback, pascalCase, spaced, summary, typeName } from "./names.mjs";

function csEnum(api, { name, type, doc, values }) {
  let prefix = values[0].name.replace(/[^_]+$/, "");
  while (!values.every((each) => each.name.startsWith(prefix))) prefix = prefix.replace(/[^_]+_$/, "");
  const lines = values.flatMap(({ name: own, doc: ownDoc, value }) => [
    ...summary(ownDoc),
    `${pascalCase(own.slice(prefix.length))}${value === undefined ? "" : ` = ${value}`},`,
  ]);
  return [...summary(doc), ...block(`public enum ${typeName(name)} : ${csType(api, type)}`, lines)];
}

function csStruct(api, { name, doc, members }) {
  const lines = members.flatMap((member) => {
    const [, element = member.type, length] = member.type.match(/^(\w+)\[(\d+)\]$/) ?? [];
    const field = `${csType(api, element)} ${pascalCase(member.name)}`;
    return [...summary(member.doc), length ? `public fixed ${field}[${length}];` : `public ${field};`];
  });
  return [...summary(doc), ...block(`public unsafe partial struct ${typeName(name)}`, lines)];
}

function constantType(name, value) {
  if (value.endsWith("u")) return BigInt(value.slice(0, -1)) < 2n ** 32n ? "uint" : "ulong";
  if (name === "FAIRSHOT_UNKNOWN_OUTCOME") return "byte";
  return /^FAIRSHOT_(NO_CLIENT|DEFAULT_PORT)$/.test(name) ? "ushort" : "int";
}

export function types(api, csharp) {
  const constants = api.constants.flatMap(({ name, doc, value }) => [
    ...summary(doc),
    `public const ${constantType(name, value)} ${pascalCase(name)} = ${value};`,
  ]);
  return spaced([
    block(`public static class ${csharp.native.replace("Native", "Constants")}`, constants),
    ...api.enums.map((each) => csEnum(api, each)),
    ...api.structs.map((each) => csStruct(api, each)),
  ]);
}

function csDelegate(api, name, type) {
  const [, result, list] = type.match(/^(.*?) ?\(\*\)\((.*)\)$/);
  const parameters = list.split(", ").map((each, i) => `${csType(api, each)} p${i}`);
  return [
    "[UnmanagedFunctionPointer(CallingConvention.Cdecl)]",
    `public delegate ${csResult(api, result)} ${name}(${parameters.join(", ")});`,
  ];
}

export function native(api, csharp) {
  const callbacks = [
    ...api.ownAliases.map(([name, type]) => [pascalCase(name), type]),
    ...api.structs.flatMap(({ name, members }) =>
      members.map((each) => [pascalCase(`${name}_${each.name}`), each.type]),
    ),
  ];
  const imports = api.functions.flatMap(({ name, result, parameters }) => {
    const list = parameters.map((each) => `${csType(api, each.type)} ${camelCase(each.name)}`).join(", ");
    return [
      "[DllImport(Library, CallingConvention = CallingConvention.Cdecl)]",
      `public static extern ${csResult(api, result)} ${name}(${list});`,
    ];
  });
  const sizes = api.structs.map(({ name }) => `CheckSize("${name}", sizeof(${typeName(name)}));`);
  return block(
    `public static unsafe partial class ${csharp.native}`,
    spaced([
      callbacks.filter(([, type]) => isCallback(type)).flatMap(([name, type]) => csDelegate(api, name, type)),
      imports,
      block("static void CheckSizes()", sizes),
    ]),
  );
}
