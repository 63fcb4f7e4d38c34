// The setting that docs/browsers.md gives.
module.exports = {
  transform: { "\\.js$": ["babel-jest", { presets: [["@babel/preset-env", { targets: { node: "current" } }]] }] },
  transformIgnorePatterns: ["/node_modules/(?!.*@svm)"],
};
