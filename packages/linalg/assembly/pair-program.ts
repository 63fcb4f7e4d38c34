export { pairSums32, pairSums64, pairValues32, pairValues64 } from "./pairs";
export { packAll } from "./panel";
