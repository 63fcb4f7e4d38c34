import { render } from "preact";
import { App } from "./app.js";
import { Guard } from "./guard.js";
import "./styles/page.css";
import "./styles/controls.css";
import "./styles/figures.css";
import "./styles/phone.css";

render(
  <Guard name="The page">
    <App />
  </Guard>,
  document.getElementById("app") as HTMLElement,
);
