// A safe C# method or property for each C function of a handle. Pointers become spans, references and return values.
// A function that takes a definition, a callback or a second handle is left for the package to wrap by hand.
import { block, camelCase, csType, pascalCase, spaced, summary, typeName } from "./names.mjs";

/** Most steps extrapolate, and then have no neighbours. On Mono, a call to say so costs more than the step. */
const shortcuts = {
  fairshot_step_get_neighbours: "if (Reason == Reason.Extrapolate) return default;",
  fairshot_step_find: "if (Reason == Reason.Extrapolate) { found = default; return false; }",
};

const pointee = (type) => type.replace(/ ?\*$/, "");
const element = (api, type) => csType(api, pointee(type)).replace("void", "byte");

/** The C# forms of the C parameter `first`, which may take its length `next` with it. Undefined if it has none. */
function parameterForm(api, first, next, isTyped) {
  const name = camelCase(first.name);
  const pinned = (type, source) => `fixed (${type}* ${name}Pointer = ${source})`;
  if (!first.type.endsWith("*")) {
    return csType(api, first.type) === "IntPtr"
      ? undefined
      : { declared: `${csType(api, first.type)} ${name}`, passed: name };
  }
  const type = element(api, first.type);
  if (csType(api, first.type) === "IntPtr" || /_def \*|^void \*/.test(first.type)) return undefined;
  const passed = `${name}Pointer`;
  if (first.type === "const char *")
    return { declared: `string ${name}`, pin: pinned("byte", `Utf8.Encode(${name})`), passed };
  if (first.type.endsWith("**")) {
    const span = `NativeSpan<${type.replace("*", "")}>`;
    const value = `new ${span}(${name}, (int)count)`;
    return {
      takesNext: true,
      local: `${type} ${name}; nuint count;`,
      passed: `&${name}, &count`,
      returns: { type: span, value },
    };
  }
  if (!first.type.startsWith("const"))
    return { local: `${type} ${name};`, passed: `&${name}`, returns: { type, value: name } };
  if (next?.type !== "size_t") return { declared: `in ${type} ${name}`, pin: pinned(type, `&${name}`), passed };
  if (isTyped && first.type === "const void *") {
    return {
      takesNext: true,
      declared: `in T ${name}`,
      pin: pinned("T", `&${name}`),
      passed: `${passed}, (nuint)sizeof(T)`,
    };
  }
  return {
    takesNext: true,
    declared: `ReadOnlySpan<${type}> ${name}`,
    pin: pinned(type, `&MemoryMarshal.GetReference(${name})`),
    passed: `${passed}, (nuint)${name}.Length`,
  };
}

function parameterForms(api, parameters, isTyped) {
  const forms = [];
  for (let i = 0; i < parameters.length; i += forms.at(-1)?.takesNext ? 2 : 1) {
    forms.push(parameterForm(api, parameters[i], parameters[i + 1], isTyped));
  }
  return forms;
}

/** The C# result of a function that can fail, and the statements that make it from `call`. */
function checkedResult(name, call, output) {
  const checked = `Owner.Check(${call}, error)`;
  if (output) return { type: output.returns.type, statements: [`${checked};`, `return ${output.returns.value};`] };
  const mayBeFull = /^fairshot_(world|server|client)_(send|broadcast)/.test(name);
  return mayBeFull
    ? { type: "bool", statements: [`return ${checked};`] }
    : { type: "void", statements: [`${checked};`] };
}

/** The same for a function that returns its value. */
function plainResult(api, result, call, output) {
  const returning = (type, value) => ({ type, statements: [`return ${value};`] });
  if (result === "const char *") return returning("string", `Utf8.Decode(${call})`);
  if (result === "fairshot_bool" && !output) return returning("bool", `${call} != 0`);
  if (result === "fairshot_bool") {
    const statements = [`bool exists = ${call} != 0;`, `found = ${output.returns.value};`, "return exists;"];
    return { type: "bool", statements, declared: `out ${output.returns.type} found` };
  }
  if (!result.endsWith("*")) return returning(csType(api, result), call);
  const span = `NativeSpan<${element(api, result)}>`;
  return output && returning(span, `new ${span}(${call}, (int)${output.returns.value})`);
}

function member(api, { name, result, doc, parameters }, isTyped) {
  const canFail = result === "fairshot_result";
  const forms = parameterForms(api, parameters.slice(1, canFail ? -1 : undefined), isTyped);
  if (forms.includes(undefined)) return [];
  const all = (part) => forms.flatMap((each) => each[part] ?? []);
  const call = `Native.${name}(${["Pointer", ...all("passed"), ...(canFail ? ["error"] : [])].join(", ")})`;
  const output = forms.find((each) => each.returns);
  const made = canFail ? checkedResult(name, call, output) : plainResult(api, result, call, output);
  if (!made) return [];

  const pins = [...all("pin"), ...(canFail ? ["fixed (Error* error = &Native.LastError)"] : [])];
  const statements = pins.length > 0 ? [...pins.slice(0, -1), ...block(pins.at(-1), made.statements)] : made.statements;
  const body = [shortcuts[name] ?? [], all("local"), statements].flat();
  const declared = [...all("declared"), ...(made.declared ? [made.declared] : [])];
  const verb = pascalCase(name.replace(/^fairshot_[a-z]+_/, ""));
  if (declared.length === 0 && /^(Get|Is)/.test(verb)) {
    return [
      [...summary(doc), ...block(`public ${made.type} ${verb.replace(/^Get/, "")}`, [`get { ${body.join(" ")} }`])],
    ];
  }
  const head = `public ${made.type} ${verb}${isTyped ? "<T>" : ""}(${declared.join(", ")})`;
  return [[...summary(doc), ...block(isTyped ? `${head} where T : unmanaged` : head, body)]];
}

/** A game's own struct is generic. A message may be that, or plain bytes. */
function members(api, each) {
  const takes = (...names) => each.parameters.some(({ name, type }) => names.includes(name) && type === "const void *");
  if (each.name.endsWith("_destroy"))
    return [[`private protected override void Destroy() => Native.${each.name}(Pointer);`]];
  return [
    ...(takes("state", "input") ? [] : member(api, each, false)),
    ...(takes("state", "input", "message") ? member(api, each, true) : []),
  ];
}

export function handles(api) {
  // A C# game is described in C#, and a sweeper needs callbacks that the package does not wrap.
  const wrapped = api.handles.filter(({ name }) => !["fairshot_game", "fairshot_sweeper"].includes(name));
  return spaced(
    wrapped.map(({ name }) => {
      const own = api.functions.filter(
        (each) => pointee(each.parameters[0].type).replace("const ", "") === name && !each.name.endsWith("_create"),
      );
      const kind = name === "fairshot_step" ? "readonly unsafe ref partial struct" : "sealed unsafe partial class";
      return block(`public ${kind} ${typeName(name)}`, spaced(own.flatMap((each) => members(api, each))));
    }),
  );
}
