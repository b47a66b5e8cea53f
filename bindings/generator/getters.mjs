// The C function for a method that cannot fail.
import { typeName } from "./c_names.mjs";
import { docAbove } from "./comments.mjs";

/** `word` is the method's name, and may end in `=VALUE`. Returns the declaration, and adds the function to `glue`. */
export function getter(names, glue, type, word) {
  const [name, otherwise] = word.split("=");
  const method = names.declaration(type).methods.find((each) => each.name === name);
  if (!method) throw new Error(`the C++ headers do not declare ${type}::${name}`);
  const [, element] = method.result.match(/^std::span<const (\w+)>$/) ?? [];
  const value = names.type(element ?? method.result);
  if (!value) throw new Error(`${type}::${name} returns no C type: write its getter by hand`);

  const handle = typeName(type).replace("fairshot_", "");
  const parameters = [
    `${method.isConst ? "const " : ""}${typeName(type)}* ${handle}`,
    ...method.parameters.map((each) => names.declarator(each).join(" ")),
    ...(element ? ["size_t* count"] : []),
  ];
  const signature = `${element ? `const ${value}*` : value} ${names.function(type, name)}(${parameters})`;
  const call = `${handle}->cpp().${name.replace(/#.*/, "")}(${method.parameters.map((each) => each.name)})`;
  const body = element
    ? `array_of(${handle}, count, [&] { return twins(${call}); })`
    : `value_of(${handle}, [&] { return converted<${value}>(${call}); }${otherwise ? `, ${otherwise}` : ""})`;
  glue.functions.push(`${signature} {\nreturn ${body};\n}`);
  return `${docAbove(names.prose(method.doc, type))}FAIRSHOT_C_API ${signature};`;
}
