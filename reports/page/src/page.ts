// Reads what `reports::page_html` put in the page.

/** Parses one of the page's data blocks. Until then it costs the browser nothing but its bytes. */
export function readData<Shape>(name: string): Shape {
  const block = document.getElementById(`data-${name}`);
  if (!block?.textContent) throw new Error(`The page has no data called ${name}`);
  return JSON.parse(block.textContent) as Shape;
}

/** Runs a bundle that the page holds in reserve, once. It then stands in `window` as `fairshot_<name>`. */
export function runDeferred(name: string): void {
  const reserve = document.getElementById(`deferred-${name}`);
  if (!reserve) return;
  const script = document.createElement("script");
  script.textContent = reserve.textContent;
  reserve.replaceWith(script);
}
