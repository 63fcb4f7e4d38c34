import theme from "vitepress/theme-without-fonts";
// After the theme's styles, which it overrules.
import "./site.css";

export default theme;
