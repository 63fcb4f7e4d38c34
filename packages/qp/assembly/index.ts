export { solveBatch } from "./batch";
export { findExtremes, selectSet as select } from "./select";
export { addTotals, combineRows, finish, takeSteps } from "./steps";
