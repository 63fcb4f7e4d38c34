// `#native` in Node. It is CommonJS because `import.meta` is a syntax error to tools that turn modules into CommonJS.

/** Where @svm/native is, if it is installed. Bundlers see no import of it. */
function locateNative(): string | undefined {
  try {
    return process.getBuiltinModule("node:module").createRequire(__filename).resolve("@svm/native/internal");
  } catch {
    return undefined;
  }
}

export = { locateNative };
