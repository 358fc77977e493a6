/** Which part of the graph is in sight. */
import { useEffect, useEffectEvent, useState, type RefObject } from "react";

import { bounds, type Point } from "@/graph/geometry";
import type { Boxes } from "@/graph/shapes";
import { useSize, type Size } from "@/ui/useSize";

/** A point of the graph is drawn at `scale` times itself, plus `x` and `y`. */
export interface View extends Point {
  scale: number;
}

const MARGIN = 34;
const READABLE = 0.8;
/** A small graph is enlarged until the frame is this wide in its units. */
const NARROWEST_SIGHT = 600;
const MOST_ENLARGED = 1.6;

function fitted(boxes: Boxes, size: Size): View {
  const { left, top, width, height } = bounds(boxes.values());
  const scale = Math.max(
    0.02,
    Math.min(
      MOST_ENLARGED,
      size.width / NARROWEST_SIGHT,
      (size.width - 2 * MARGIN) / (width || 1),
      (size.height - 2 * MARGIN) / (height || 1),
    ),
  );
  return { scale, x: size.width / 2 - (left + width / 2) * scale, y: size.height / 2 - (top + height / 2) * scale };
}

/** The whole graph is in sight until the user pans or zooms, and again when the frame changes size. */
export function useViewport(frame: RefObject<SVGSVGElement | null>, boxes: Boxes) {
  const size = useSize(frame);
  const [chosen, choose] = useState<{ view: View; size: Size } | null>(null);
  const view = chosen?.size === size ? chosen.view : fitted(boxes, size);
  const setView = (next: View) => choose({ view: next, size });

  function inFrame({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    const { left = 0, top = 0 } = frame.current?.getBoundingClientRect() ?? {};
    return { x: clientX - left, y: clientY - top };
  }

  function zoom(factor: number, about: Point = { x: size.width / 2, y: size.height / 2 }) {
    const scale = Math.min(4, Math.max(0.02, view.scale * factor));
    const ratio = scale / view.scale;
    setView({ scale, x: about.x - (about.x - view.x) * ratio, y: about.y - (about.y - view.y) * ratio });
  }

  // React's own wheel listener is passive, so it could not keep a pinch from zooming the whole page.
  const onWheel = useEffectEvent((event: WheelEvent) => {
    event.preventDefault();
    zoom(Math.exp(-event.deltaY * (event.ctrlKey ? 0.008 : 0.0015)), inFrame(event));
  });
  useEffect(() => {
    const element = frame.current;
    element?.addEventListener("wheel", onWheel, { passive: false });
    return () => element?.removeEventListener("wheel", onWheel);
  }, [frame]);

  return {
    view,
    ready: size.width > 0,
    aspect: (size.width - 2 * MARGIN) / Math.max(1, size.height - 2 * MARGIN),
    setView,
    zoom,
    fit: () => choose(null),
    show(name: string) {
      const { x = 0, y = 0 } = boxes.get(name) ?? {};
      const scale = Math.max(view.scale, READABLE);
      setView({ scale, x: size.width / 2 - x * scale, y: size.height / 2 - y * scale });
    },
    inGraph(event: { clientX: number; clientY: number }): Point {
      const { x, y } = inFrame(event);
      return { x: (x - view.x) / view.scale, y: (y - view.y) / view.scale };
    },
  };
}

export type Viewport = ReturnType<typeof useViewport>;
