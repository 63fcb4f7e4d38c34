import { check } from "./check.js";

check().then((outcome) => console.log(JSON.stringify(outcome)));
