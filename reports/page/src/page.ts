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

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** What was compressed with zlib and written in base 64. */
export function inflate(base64: string): Response {
  return new Response(new Blob([bytesOf(base64)]).stream().pipeThrough(new DecompressionStream("deflate")));
}
