import { useState } from "react";

import type { Schemas } from "@/api/client";
import { changeOf } from "@/features/data/spec";
import { shortened } from "@/graph/names";
import { useSession } from "@/session";
import { Button, listed, Loaded, Section, Segmented } from "@/ui";

import { Curves } from "./Curves";
import styles from "./Fit.module.css";
import { PairPlot } from "./PairPlot";
import { useColumnChange, useRelations, useRelationsChoice, type Relation } from "./queries";

const FIRST_SHOWN = 5;
const LONGEST_NAME = 16;

/** What form each relation took, in words and in a plot, with ways to overrule it. */
export function Relations() {
  const { session, canEdit } = useSession();
  const choice = useRelationsChoice();
  const relations = session.data.relations ?? "flexible";
  return (
    <>
      <Section
        title="Shape of the relations"
        hint="Flexible: each variable gets the scale, curves (splines) and interactions that the data call for, and tests allow for uneven scatter. Linear: straight lines and plain t tests."
      >
        {canEdit && (
          <div className="row">
            <Segmented
              label="Relations"
              options={[
                { value: "flexible", label: "Flexible" },
                { value: "linear", label: "Linear" },
              ]}
              value={relations}
              onChange={(value) => choice.mutate(value)}
            />
          </div>
        )}
        {relations === "flexible" ? <Chosen /> : <p className="muted small">Relations are straight, unless marked.</p>}
      </Section>
      {relations === "linear" && <Curves />}
    </>
  );
}

function Chosen() {
  const { session } = useSession();
  const query = useRelations();
  const [showAll, setShowAll] = useState(false);
  return (
    <Loaded query={query}>
      {({ relations, scales }) => (
        <>
          {relations.length === 0 && session.edges.length > 0 && (
            <p className="muted small">Every edge is straight{scales.length > 0 && " on the scales below"}.</p>
          )}
          <ul className="list">
            {(showAll ? relations : relations.slice(0, FIRST_SHOWN)).map((relation) => (
              <Shape key={[relation.kind, relation.target, ...relation.sources].join("\n")} relation={relation} />
            ))}
          </ul>
          {!showAll && relations.length > FIRST_SHOWN && (
            <div className="row">
              <Button small variant="quiet" onPress={() => setShowAll(true)}>
                Show all {relations.length}
              </Button>
            </div>
          )}
          {scales.map(({ name, message }) => (
            <Choice key={name} name={name} changes={{ own_scale: true }} label="Keep its own scale">
              {message}
            </Choice>
          ))}
          <Overruled />
        </>
      )}
    </Loaded>
  );
}

function Shape({ relation: { kind, sources, target, message } }: { relation: Relation }) {
  const [open, setOpen] = useState(false);
  return (
    <li className="stack tight">
      <div className="row wrap">
        <span className={styles.curve}>{message}</span>
        <Button small variant="quiet" aria-expanded={open} onPress={() => setOpen(!open)}>
          Plot
        </Button>
      </div>
      {open && (
        <>
          <PairPlot x={sources[0] as string} y={target} remarks={false} />
          {kind !== "table" && (
            <div className="row tight wrap">
              {sources.map((name) => (
                <Overrule
                  key={name}
                  name={name}
                  changes={{ straight: true, curved: false }}
                  label={`Make ${shortened(name, LONGEST_NAME)} straight`}
                />
              ))}
            </div>
          )}
        </>
      )}
    </li>
  );
}

function Overruled() {
  const { variables, data } = useSession().session;
  return variables.map(({ name, source, lag_of }) => {
    const own = source && !lag_of ? changeOf(data, source) : {};
    const held = [
      own.curved && "acts through a curve",
      own.straight && "acts in a straight line",
      own.own_scale && "keeps its own scale",
    ].filter((each) => typeof each === "string");
    const changes = { curved: false, straight: false, own_scale: false };
    return (
      held.length > 0 && (
        <Choice key={name} name={name} changes={changes} label="Let the data decide">
          {`By your choice, ${name} ${listed(held)}.`}
        </Choice>
      )
    );
  });
}

interface Overruling {
  name: string;
  changes: Schemas["ColumnSpec"];
  label: string;
}

function Choice({ children, ...overruling }: Overruling & { children: string }) {
  return (
    <div className="row wrap">
      <span className={styles.curve}>{children}</span>
      <Overrule {...overruling} />
    </div>
  );
}

function Overrule({ name, changes, label }: Overruling) {
  const { canEdit } = useSession();
  const change = useColumnChange();
  const note = changes.straight
    ? `${name} acts in a straight line`
    : changes.own_scale
      ? `${name} keeps its own scale`
      : `The data decide the form of ${name}`;
  return (
    canEdit && (
      <Button small variant="quiet" isPending={change.isPending} onPress={() => change.mutate({ name, changes, note })}>
        {label}
      </Button>
    )
  );
}
