// Comments in C text. clang-format wraps them afterwards.

const columns = 120;

export const docAbove = (doc) => (doc ? `/// ${doc}\n` : "");

/** An indented line, with its comment beside it if that fits. */
export function documented(code, doc) {
  const oneLine = `  ${code}  ///< ${doc}`;
  return doc && oneLine.length <= columns ? oneLine : docAbove(doc) + code;
}
