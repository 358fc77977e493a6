import { X } from "lucide-react";
import { useState } from "react";

import { inWords } from "@/graph";
import { useSession } from "@/session";
import { Badge, Button, Form, Section, Select } from "@/ui";

import type { Editing } from "./statements";

const RULES = [
  { value: "forbidden", label: "cannot cause" },
  { value: "required", label: "must cause" },
  { value: "exogenous", label: "has no cause here" },
] as const;

export function Rules({ knowledge, change }: Editing) {
  const stated = [
    ...knowledge.exogenous.map((name) => ({
      kind: "No cause",
      words: `Nothing causes ${name}`,
      without: { exogenous: knowledge.exogenous.filter((other) => other !== name) },
    })),
    ...(["required", "forbidden"] as const).flatMap((rule) =>
      knowledge[rule].map((edge) => ({
        kind: rule === "required" ? "Required" : "Forbidden",
        words: inWords(edge),
        without: { [rule]: knowledge[rule].filter((other) => other !== edge) },
      })),
    ),
  ];
  return (
    <Section title="Rules" hint="These are about direct edges. A required edge is drawn at once.">
      {change && <NewRule knowledge={knowledge} change={change} />}
      {stated.length > 0 && (
        <ul className="list" aria-label="Rules">
          {stated.map(({ kind, words, without }) => (
            <li key={kind + words} className="row">
              <Badge tone={kind === "Required" ? "good" : "plain"}>{kind}</Badge>
              <span className="grow">{words}</span>
              {change && (
                <Button small variant="quiet" icon={X} label={`Withdraw: ${words}`} onPress={() => change(without)} />
              )}
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}

function NewRule({ knowledge, change }: Editing) {
  const names = useSession().session.variables.map(({ name }) => name);
  const [source, setSource] = useState("");
  const [rule, setRule] = useState<(typeof RULES)[number]["value"]>("forbidden");
  const [target, setTarget] = useState("");

  function add() {
    change?.({ [rule]: [...knowledge[rule], rule === "exogenous" ? source : { source, target }] });
  }

  const variable = { hideLabel: true, required: true, className: "grow", placeholder: "Choose…" };
  return (
    <Form className="row" onSubmit={add}>
      <Select {...variable} label="Variable" options={names} value={source} onChange={setSource} />
      <Select label="Rule" hideLabel options={RULES} value={rule} onChange={setRule} />
      {rule !== "exogenous" && (
        <Select
          {...variable}
          label="Other variable"
          options={names.filter((name) => name !== source)}
          value={target}
          onChange={setTarget}
        />
      )}
      <Button type="submit">Add</Button>
    </Form>
  );
}
