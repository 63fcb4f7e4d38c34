export { sweepCoordinates } from "./coordinates";
export { addDifference32, addDifference64, bestPartner32, bestPartner64, steepest32, steepest64 } from "./steps";
export { addScaled32, addScaled64 } from "./vectors";
