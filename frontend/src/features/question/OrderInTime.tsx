import { useState } from "react";
import { Toolbar } from "react-aria-components";

import { api, call, type Schemas } from "@/api/client";
import { useChange, useSession, useSessionQuery } from "@/session";
import { Button, Form, listed, Loaded, Select } from "@/ui";

import styles from "./Question.module.css";

type Request = Schemas["OrderRequest"];
type Confidence = NonNullable<Request["confidence"]>;

const CONFIDENCES = [
  { value: "certain", label: "Certain: no edge may go back in time" },
  { value: "likely", label: "Likely: weigh it with the data" },
  { value: "guess", label: "A guess" },
] as const;
const MOST_STEPS = 9;

interface OrderProps {
  /** The steps to begin with, if she has given no order yet. */
  begun?: string[][];
  onDone: () => void;
}

/** Each variable gets a step in time, or none. Variables of one step tie. It opens on the order that she gave before. */
export function OrderInTime(props: OrderProps) {
  const query = useSessionQuery("answers/bulk");
  // The steps are filled in once, so not from a list that is about to be replaced.
  const outdated = query.isFetching && !query.isFetchedAfterMount;
  return (
    <Loaded query={outdated ? { ...query, data: undefined } : query}>
      {({ answers }) => {
        const given = answers.flatMap(({ mine, answer }) => (mine && "tiers" in answer ? answer : [])).at(-1);
        return <Steps {...props} given={given?.tiers.length ? given : undefined} />;
      }}
    </Loaded>
  );
}

function Steps({ given, begun = [], onDone }: OrderProps & { given?: Schemas["OrderAnswer"] }) {
  const { session, path } = useSession();
  const names = session.variables.filter(({ type }) => type !== "latent").map(({ name }) => name);
  const [stepOf, setStepOf] = useState(
    () => new Map((given?.tiers ?? begun).flatMap((tier, step) => tier.map((name) => [name, step + 1] as const))),
  );
  const [confidence, setConfidence] = useState<Confidence>(given?.confidence ?? "certain");
  const answer = useChange((body: Request) =>
    call(api.PUT("/api/v1/sessions/{session_id}/answers/order", { params: { path }, body })),
  );
  const give = (tiers: string[][]) => answer.mutate({ tiers, confidence }, { onSuccess: onDone });

  const last = Math.max(0, ...stepOf.values());
  const count = Math.max(last, Math.min(Math.max(4, last + 1), MOST_STEPS, names.length));
  const steps = Array.from({ length: count }, (_, index) => index + 1);
  const tiers = steps.map((step) => names.filter((name) => stepOf.get(name) === step)).filter((tier) => tier.length);
  const rest = names.filter((name) => !stepOf.get(name));
  const place = (name: string, step: number) =>
    setStepOf(new Map(stepOf).set(name, stepOf.get(name) === step ? 0 : step));

  return (
    <Form onSubmit={() => give(tiers)}>
      <h2 className={styles.question}>
        Put these in <b>order of time</b>
      </h2>
      <p className="muted">
        Give 1 to what was settled first, and one number to things of the same time. What has none may be taken for a
        cause of anything.
      </p>
      <div className={styles.order}>
        {names.map((name) => (
          <div key={name} className="row tight" role="group" aria-label={name}>
            <span className="grow clip" title={name}>
              {name}
            </span>
            {/* One tab stop a variable, and the arrow keys within it. */}
            <Toolbar className="row tight" aria-label="Step in time">
              {steps.map((step) => (
                <Button
                  key={step}
                  small
                  variant={stepOf.get(name) === step ? "primary" : undefined}
                  aria-pressed={stepOf.get(name) === step}
                  onPress={() => place(name, step)}
                >
                  {step}
                </Button>
              ))}
            </Toolbar>
          </div>
        ))}
      </div>
      {rest.length > 1 && rest.length < names.length && (
        <div className="row tight" role="group" aria-label="All the rest">
          <span className="grow muted">All {rest.length} that have no number</span>
          {steps.map((step) => (
            <Button
              key={step}
              small
              onPress={() => setStepOf(new Map([...stepOf, ...rest.map((name) => [name, step] as const)]))}
            >
              {step}
            </Button>
          ))}
        </div>
      )}
      {tiers.length > 1 && (
        <p aria-live="polite">
          First {tiers.map((tier) => listed(tier, 4)).join("; then ")}.
          {rest.length === 1 && ` Only ${rest[0]} has no number.`}
        </p>
      )}
      <Select label="How sure" hideLabel options={CONFIDENCES} value={confidence} onChange={setConfidence} />
      <div className="row">
        <Button type="submit" variant="primary" isDisabled={tiers.length < 2} isPending={answer.isPending}>
          Use this order
        </Button>
        <Button variant="quiet" onPress={() => give([])}>
          I cannot order them
        </Button>
      </div>
    </Form>
  );
}
