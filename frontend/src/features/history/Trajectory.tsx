import * as marks from "@observablehq/plot";
import { useMemo, useRef } from "react";

import { useSession } from "@/session";
import { decimal, Plot } from "@/ui";
import { useSize } from "@/ui/useSize";

import { HELD_OUT, MEASURES, type MeasureName, type Point, type Series } from "./measures";

interface TrajectoryProps {
  points: Point[];
  measure: MeasureName;
  step: number | null;
  onStep: (step: number) => void;
}

const MOST_DOTS = 40;
const PIXELS_A_TICK = 56;
const MOST_BLOCKS_NAMED = 6;

/** A measure at each step that changed the graph, all on the present data. */
export function Trajectory({ points, measure, step, onStep }: TrajectoryProps) {
  const { blocks } = useSession().session;
  const frame = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(frame);

  const options = useMemo((): marks.PlotOptions => {
    const series: Series[] = MEASURES[measure].series;
    const ofBlocks = (measure === "fit" ? (blocks ?? []) : []).map(({ label }, index): Series => ({
      name: label,
      of: (point) => point.score.blocks[index]?.validation,
      colour: HELD_OUT,
    }));
    const x = (_: Point, index: number) => index;
    const every = Math.ceil((points.length * PIXELS_A_TICK) / Math.max(width, 1));
    const seen = step === null ? -1 : points.findLastIndex((point) => point.step <= step);
    const described = (point: Point) =>
      [
        `Step ${point.step}`,
        ...[...series, ...(ofBlocks.length <= MOST_BLOCKS_NAMED ? ofBlocks : [])].map(
          ({ name, of }) => `${name}: ${decimal(of(point))}`,
        ),
      ].join("\n");
    const flat = points.every((point) => series.every(({ of }) => !of(point)));
    return {
      marginTop: 8,
      marginRight: 12,
      marginBottom: 20,
      marginLeft: measure === "likelihood" ? 62 : 44,
      x: {
        domain: [0, Math.max(points.length - 1, 1)],
        ticks: points.map(x).filter((index) => index % every === 0),
        tickFormat: (index: number) => String(points[index]?.step),
        tickSize: 0,
        tickPadding: 7,
        label: null,
        inset: 6,
      },
      y: {
        grid: true,
        ticks: 3,
        nice: true,
        tickSize: 0,
        label: null,
        zero: measure !== "likelihood",
        domain: flat ? [0, 1] : undefined,
      },
      marks: [
        marks.ruleX(seen < 0 ? [] : [seen], { stroke: "var(--accent)", strokeWidth: 12, strokeOpacity: 0.18 }),
        ofBlocks.map(({ of }) =>
          marks.lineY(points, { x, y: of, stroke: HELD_OUT, strokeWidth: 0.7, strokeOpacity: 0.6 }),
        ),
        series.map(({ of, colour, dash }) => [
          marks.lineY(points, { x, y: of, stroke: colour, strokeWidth: 2, strokeDasharray: dash }),
          points.length <= MOST_DOTS ? marks.dot(points, { x, y: of, fill: colour, r: 2.6 }) : null,
        ]),
        marks.ruleX(points, marks.pointerX({ x, strokeOpacity: 0.5 })),
        marks.tip(points, marks.pointerX({ x, title: described, frameAnchor: "top", anchor: "bottom" })),
      ],
    };
  }, [points, measure, step, blocks, width]);

  return (
    <div ref={frame}>
      {height > 0 && (
        <Plot
          label={`${MEASURES[measure].label} by step`}
          options={options}
          height={height}
          onPick={(point) => onStep((point as Point).step)}
        />
      )}
    </div>
  );
}
