export { solveBatch } from "./batch";
export { findExtremes, selectSet as select, shrink } from "./select";
export { addTotals, combineRows, finish, takeSteps } from "./steps";
