declare module "*.css" {
  const text: string;
  export default text;
}

/** A digest of the widget's source. */
declare const VERSION: string;
