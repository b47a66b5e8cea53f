// An imported style sheet joins its entry point's styles, and a shader arrives as text.
declare module "*.css";
declare module "*.glsl" {
  const source: string;
  export default source;
}
