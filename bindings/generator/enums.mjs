// C's form of an enum or of some constants.
import { constantName, valueName } from "./c_names.mjs";
import { docAbove, documented } from "./comments.mjs";

function anonymousEnum(values) {
  const lines = values.map(({ name, value, doc }, i) => {
    const code = value === undefined ? name : `${name} = ${value}`;
    return documented(i + 1 < values.length ? `${code},` : code, doc);
  });
  return `enum {\n${lines.join("\n")}\n};`;
}

export function enumerators(names, { name: type, values }) {
  return anonymousEnum(
    values.map(({ name, value, doc }) => ({ name: valueName(type, name), value, doc: names.prose(doc, type) })),
  );
}

/** An enumerator must fit an `int`, so a larger constant is a macro. */
export function constants(names, words) {
  const all = words.map((word) => {
    const { value, doc } = names.declaration(word);
    return { name: constantName(word), value, doc: names.prose(doc), fitsInt: value < 2n ** 31n };
  });
  const small = all.filter((each) => each.fitsInt);
  const macros = all
    .filter((each) => !each.fitsInt)
    .map(({ name, value, doc }) => `${docAbove(doc)}#define ${name} 0x${value.toString(16)}u`);
  return (small.length > 0 ? [anonymousEnum(small), ...macros] : macros).join("\n");
}
