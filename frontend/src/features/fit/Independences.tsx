import * as marks from "@observablehq/plot";
import { useMemo, useState } from "react";

import type { Schemas } from "@/api/client";
import { select, useRevisionQuery } from "@/session";
import { Button, count, decimal, Figure, listed, Loaded, Notices, pInWords, Plot, pValue, Section, Table } from "@/ui";

import styles from "./Fit.module.css";

type Independence = Schemas["Independence"];

const PAGE = 10;
const MOST_FETCHED = 300;
const LEVEL = 0.05;

const isRejected = ({ holm_p }: Independence) => holm_p !== null && holm_p <= LEVEL;

export function Independences() {
  const query = useRevisionQuery("independences", { query: { limit: MOST_FETCHED } });
  return (
    <Section
      title="Implied independences"
      hint="Each missing edge claims that two variables are unrelated once their parents are held fixed."
    >
      <Loaded query={query}>
        {(found) => (
          <>
            <Notices notices={found.notices} tone="warn" />
            {found.n_tested > 0 && (
              <>
                <div className={styles.figures}>
                  <TestFigures found={found} />
                </div>
                <EffectPlot rows={found.independences} />
              </>
            )}
            {found.independences.length > 0 && <IndependenceTable rows={found.independences} />}
          </>
        )}
      </Loaded>
    </Section>
  );
}

type Summary = Pick<Schemas["IndependencesView"], "n_rejected" | "n_tested" | "tau" | "rmsea" | "fisher_c">;

export function TestFigures({ found }: { found: Summary }) {
  return (
    <>
      <Figure
        label="Rejected"
        meaning="Claims that the data deny at 5%, after Holm's adjustment for their number. The graph's red lines control the false discovery rate instead, unless you set a p under Thresholds."
      >
        {count(found.n_rejected)} of {count(found.n_tested)}
      </Figure>
      <Figure label="Unexplained (τ)" meaning="The sum of the sizes of the effects that should be 0.">
        {decimal(found.tau, 2)}
      </Figure>
      {found.fisher_c && (
        <Figure
          label="Fisher's C"
          meaning="Shipley's d-separation test of the whole graph: −2 × the sum of the logarithms of the claims' p-values. A p under 0.05 rejects the graph."
        >
          {decimal(found.fisher_c.c, 1)}{" "}
          <span className="muted small">
            df {count(found.fisher_c.df)}, {pInWords(found.fisher_c.p_value)}
          </span>
        </Figure>
      )}
      <Figure
        label="RMSEA"
        meaning="How far Fisher's C exceeds its degrees of freedom, allowing for the number of rows. 0 is no more than chance gives."
      >
        {decimal(found.rmsea)}
      </Figure>
    </>
  );
}

function EffectPlot({ rows }: { rows: Independence[] }) {
  const options = useMemo((): marks.PlotOptions => {
    const tested = rows.filter((row) => row.effect !== null);
    const place = { x: (_: Independence, index: number) => index + 1, y: "effect" };
    const colour = (row: Independence) => (isRejected(row) ? "var(--bad)" : "var(--muted)");
    const reach = Math.max(0.1, ...tested.map((row) => Math.abs(row.effect ?? 0)));
    const title = (row: Independence) =>
      `${row.x} and ${row.y}\neffect ${decimal(row.effect)}, Holm p ${pValue(row.holm_p)}`;
    return {
      marginTop: 20,
      marginLeft: 36,
      marginBottom: 18,
      x: { label: "largest first; filled when rejected", ticks: [], labelArrow: false, labelOffset: 14, inset: 8 },
      y: {
        label: "effect",
        labelArrow: false,
        domain: [tested.some((row) => (row.effect ?? 0) < 0) ? -reach : 0, reach],
        nice: true,
        ticks: 4,
        grid: true,
        tickSize: 0,
      },
      marks: [
        marks.ruleY([0]),
        marks.ruleX(tested, { ...place, stroke: colour, strokeOpacity: 0.4 }),
        marks.dot(tested, {
          ...place,
          r: tested.length > 60 ? 1.8 : 3,
          stroke: colour,
          fill: (row: Independence) => (isRejected(row) ? "var(--bad)" : "var(--surface)"),
        }),
        marks.tip(tested, marks.pointerX({ ...place, title })),
      ],
    };
  }, [rows]);
  return (
    <Plot
      label="The effect left in each implied independence"
      options={options}
      height={150}
      onPick={(row) => select((row as Independence).x, (row as Independence).y)}
    />
  );
}

export function IndependenceTable({ rows }: { rows: Independence[] }) {
  const [shown, setShown] = useState(PAGE);
  return (
    <>
      <Table<Independence>
        label="Implied independences"
        rows={rows.slice(0, shown)}
        columns={[
          {
            header: "Pair",
            cell: ({ x, y, given }) => (
              <button className={`plain ${styles.pair}`} onClick={() => select(x, y)}>
                {x} and {y}
                {given.length > 0 && <span className="muted small">given {listed(given, 4)}</span>}
              </button>
            ),
          },
          {
            header: "Effect",
            meaning: "The partial correlation; with categories or curves, its size beyond what chance gives.",
            numeric: true,
            cell: (row) => (row.effect === null ? "not testable" : decimal(row.effect, 2)),
          },
          {
            header: "Holm p",
            meaning: "The p-value, adjusted for the number of independences tested.",
            numeric: true,
            cell: (row) => <span className={isRejected(row) ? styles.failing : undefined}>{pValue(row.holm_p)}</span>,
          },
          {
            header: "Rows",
            meaning: "The rows in the test and, below, what they are worth after gaps and autocorrelation.",
            numeric: true,
            cell: ({ n, effective_n }) => (
              <>
                {count(n)}
                {effective_n !== n && <div className="muted small">worth {count(effective_n)}</div>}
              </>
            ),
          },
        ]}
      />
      {rows.length > shown && (
        <div className="row">
          <Button small variant="quiet" onPress={() => setShown(shown * 4)}>
            Show more
          </Button>
        </div>
      )}
    </>
  );
}
