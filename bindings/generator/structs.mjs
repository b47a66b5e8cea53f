// C's form of a struct, and the C++ that ties it to its original.
import { memberName } from "./c_names.mjs";
import { documented } from "./comments.mjs";
import { cppOnly } from "./coverage.mjs";

const sizeMacro = (struct) => `${struct.toUpperCase()}_SIZE`;

/** The names of the members that C text declares, in order. */
function declaredIn(body) {
  const code = body.replace(/(\/\/|@).*/g, "").replace(/\)\([^)]*\)/g, "");
  return code.match(/\w+(?=[;,])/g) ?? [];
}

/** The members of `type` that `body` does not declare itself. */
function missingMembers(names, type, body) {
  const { base, members } = names.declaration(type);
  const own = members
    .filter(({ name }) => !cppOnly.has(`${type}::${name}`))
    .map((each) => ({ ...each, cppName: each.name, name: memberName(type, each.name) }));
  const all = base ? [{ name: memberName(base), type: base, doc: "" }, ...own] : own;
  const missing = all.filter(({ name }) => !declaredIn(body).includes(name));
  const alien = missing.find((each) => !names.declarator(each));
  if (alien) throw new Error(`${type}::${alien.name} has no C type: declare it here, or list it in coverage.mjs`);
  return missing;
}

/** Members that share a statement in C++ do so in C too. */
function memberLines(names, members, docOf) {
  const firsts = members.filter((each, i) => i === 0 || each.statement !== members[i - 1].statement);
  const lines = firsts.map((first) => {
    const declarators = members
      .filter((each) => each.statement === first.statement)
      .map((each) => names.declarator(each));
    return documented(
      `${declarators[0][0]} ${declarators.map(([, name]) => name).join(", ")};`,
      names.prose(docOf(first)),
    );
  });
  return lines.join("\n");
}

function withMembers(names, template, members, showsDefaults) {
  const docOf = ({ doc, value = "0" }) => (showsDefaults && value !== "0" ? `${doc} Default ${value}.`.trim() : doc);
  let left = members;
  const body = template.replace(/^((?: *\/\/\/.*\n)*) *@members(.*)$/gm, (_, ownDoc, chosen) => {
    const taken = left.filter((each) => !chosen || chosen.split(" ").includes(each.name));
    left = left.filter((each) => !taken.includes(each));
    return ownDoc + memberLines(names, taken, ownDoc ? () => "" : docOf);
  });
  if (left.length > 0) throw new Error(`a struct needs @members, for ${left.map((each) => each.name).join(", ")}`);
  return body;
}

function twinTrait(name, type, members) {
  const checks = members.filter((each) => each.cppName).map((each) => `FAIRSHOT_SAME(${each.name})`);
  return `FAIRSHOT_TWINS(${name}, ${type}, ${checks});`;
}

function mirrorTrait(name, type, members, isDefinition) {
  const pairs = members.map((each) => `use(c.${each.name}, cpp.${each.cppName});\n`).join("");
  const lines = [
    type && `using Cpp = ${type};`,
    isDefinition && `static constexpr std::size_t bytes = ${sizeMacro(name)};`,
    pairs && `static void pair_members(auto& c, auto& cpp, auto use) {\n${pairs}}`,
  ];
  const head = `template <> struct Mirror<${name}> ${pairs ? "" : ": Unpaired"}`;
  return `\n${head} {\n${lines.filter(Boolean).join("\n")}\n};\n`;
}

/** The default function is inline, so that it has the size of the caller's struct and not that of the library's. */
function defaultFunctions(glue, { name, parameters, ownInit }, lastMember) {
  const namesIn = (list = "") => list.match(/\w+(?=,|$)/g) ?? [];
  const init = name.replace("_", "_init_");
  const signature = `void ${init}(${name}* def, size_t size${ownInit ? `, ${ownInit}` : ""})`;
  const body = `give_definition(def, size, default_definition<${name}>());`;
  if (ownInit === undefined) glue.functions.push(`${signature} { ${body} }`);
  const statements = [
    `${name} def;`,
    `${init}(${["&def", sizeMacro(name), ...namesIn(ownInit)]});`,
    ...namesIn(parameters).map((each) => `def.${each} = ${each};`),
    "return def;",
  ];
  return `#define ${sizeMacro(name)} FAIRSHOT_SIZE_THROUGH(${name}, ${lastMember})

    FAIRSHOT_C_API ${signature};
    static inline ${name} ${name.replace("_", "_default_")}(${parameters || "void"}) {\n${statements.join("\n")}\n}`;
}

/** `type` is the C++ struct, if there is one. With `parameters`, which its default function takes, it is a `_def`. */
export function struct(names, glue, { name, type, parameters, ownInit, template = "@members\n" }) {
  const isDefinition = parameters !== undefined;
  const members = type ? missingMembers(names, type, template) : [];
  // Defaults that depend on an argument cannot be shown.
  const body = withMembers(names, template, members, isDefinition && !ownInit);
  const isTwin = !isDefinition && names.isTwin(type);
  glue.traits.push(isTwin ? twinTrait(name, type, members) : mirrorTrait(name, type, members, isDefinition));
  if (!isDefinition) return `typedef struct ${name} {\n${body}} ${name};`;
  const defaults = defaultFunctions(glue, { name, parameters, ownInit }, declaredIn(body).at(-1));
  return `typedef struct ${name} {\nsize_t struct_size;\n${body}} ${name};\n${defaults}`;
}
