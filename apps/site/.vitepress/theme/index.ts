import theme from "vitepress/theme-without-fonts";
// After the theme's styles, which it overrules.
import "./site.css";

// A link from a demo that was deployed alone at this address holds its scene as NAME=VALUE, which no heading's anchor does.
if (typeof location !== "undefined" && location.hash.includes("=")) location.replace(`demo/index.html${location.hash}`);

export default theme;
