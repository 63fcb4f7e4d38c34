import { render } from "preact";
import { App } from "./app.js";
import "./styles/page.css";
import "./styles/controls.css";
import "./styles/figures.css";

render(<App />, document.getElementById("app") as HTMLElement);
