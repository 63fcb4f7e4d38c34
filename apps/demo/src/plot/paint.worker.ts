// Gets the plot's canvas once, and then frames, of which it paints the newest.

import { type Drawing, paintPlot } from "./paint.js";
import { type Appearance, blankSurface } from "./surface.js";

export interface Frame {
  readonly appearance: Appearance;
  readonly drawing: Drawing;
}

let context: OffscreenCanvasRenderingContext2D | null = null;
let request = 0;

self.onmessage = ({ data }: MessageEvent<OffscreenCanvas | Frame>): void => {
  cancelAnimationFrame(request);
  if (data instanceof OffscreenCanvas) context = data.getContext("2d");
  else
    request = requestAnimationFrame(() => context && paintPlot(blankSurface(context, data.appearance), data.drawing));
};
