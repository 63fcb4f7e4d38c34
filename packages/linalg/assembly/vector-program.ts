export { sweepCoordinates } from "./coordinates";
export { addDifference, addScaled32, addScaled64, argMaxGain, argMinSum } from "./vectors";
