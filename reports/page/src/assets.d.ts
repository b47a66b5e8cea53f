// An imported style sheet joins its entry point's styles, and a shader arrives as text.
declare module "*.css";
declare module "*.glsl" {
  const source: string;
  export default source;
}

/** The play page's models by name, as binary glTF for `inflate`. bundle.mjs defines it. */
declare const SHIPPED_MODELS: Record<string, string>;
