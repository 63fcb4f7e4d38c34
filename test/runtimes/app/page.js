import { check } from "./check.js";

check()
  .catch((error) => ({ error: `${error}\n${error.stack}` }))
  .then((outcome) => fetch("/outcome", { method: "POST", body: JSON.stringify(outcome) }));
