export { block32, block64, sums32, sums64 } from "./pairs";
