export { instructionSet } from "./instruction-set.js";
