export { sweepCoordinates } from "./coordinates";
export { pairColumns32, pairColumns64, pairRows32, pairRows64, pairSums32, pairSums64 } from "./pairs";
export { packAll } from "./panel";
export { addDifference, addScaled32, addScaled64, argMaxGain, argMinSum } from "./vectors";
